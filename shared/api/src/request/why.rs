use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use utoipa::IntoParams;

use crate::{Problem, Result};

/// Says why, on a route that has no body. Unlike [`Params`](super::Params), it lets other parameters pass, as such
/// routes do.
#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Why {
    /// A moderator's reason, for the log.
    pub note: Option<String>,
}

impl<S: Sync> FromRequestParts<S> for Why {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let mut query = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        Ok(Self { note: query.find(|(name, _)| name == "note").map(|(_, note)| note.into_owned()) })
    }
}
