use axum::extract::{FromRequestParts, MatchedPath};
use axum::http::Method;
use axum::http::request::Parts;
use flockline_engine::use_case::Terms;
use flockline_engine::{Budget, Identity, Refusal};
use flockline_model::UserId;
use flockline_model::visibility::Viewer;
use flockline_store::Store;

use crate::request::{acting, rate_limit};
use crate::{Problem, Result};

#[deprecated(note = "use `Acting`")]
pub struct Caller {
    pub subject: String,
    pub viewer: Viewer,
    is_service: bool,
    pub is_moderator: bool,
}

impl Caller {
    pub fn account(&self) -> Result<UserId> {
        Ok(self.viewer.id.ok_or(Refusal::NoAccount)?)
    }

    pub fn must_own(&self, id: UserId) -> Result<UserId> {
        let own = self.account()?;
        Ok((own == id).then_some(own).ok_or(Refusal::NotOwnAccount { own })?)
    }

    pub fn must_be_service(&self, what: &str) -> Result<()> {
        self.is_service
            .then_some(())
            .ok_or_else(|| Problem::forbidden(format!("{what} needs a service token.")))
    }

    pub fn must_be_moderator(&self) -> Result<()> {
        Ok(self.is_moderator.then_some(()).ok_or(Refusal::NeedsModerator)?)
    }
}

impl FromRequestParts<Store> for Caller {
    type Rejection = Problem;

    /// It names no use case, so its limit goes by its route.
    async fn from_request_parts(parts: &mut Parts, store: &Store) -> Result<Self> {
        let route = parts.extensions.get::<MatchedPath>().map_or("", MatchedPath::as_str);
        let limit = match (&parts.method, route.rsplit('/').next().unwrap_or_default()) {
            (&Method::GET, "recent" | "all") => Some(300),
            (&Method::GET, "discover" | "suggestions") => Some(75),
            (&Method::GET | &Method::HEAD, _) => None,
            (&Method::POST, "likes" | "retweets" | "following" | "tickets") => Some(50),
            (&Method::POST, "clicks" | "read") => Some(900),
            _ => Some(100),
        };
        let (identity, name) =
            (acting::identify(parts, &store.settings)?, &format!("{} {route}", parts.method));
        let admission = identity.admit(store, Terms { name, limit, budget: Budget::HOME }).await;
        let Identity { subject, country, is_service, is_moderator, .. } = identity;
        Ok(Self {
            subject,
            viewer: Viewer { id: rate_limit::report(parts, admission)?, country },
            is_service,
            is_moderator,
        })
    }
}
