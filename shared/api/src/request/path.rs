use axum::extract::{FromRequestParts, MatchedPath, RawPathParams};
use axum::http::request::Parts;
use flockline_engine::{AccountName, Naming};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Problem, Result};

/// The parameters in a route's path. After [`Acting`](super::Acting), an account may also be written as `me`, or
/// by a service as `subject:` and its subject.
pub struct Path<T>(pub T);

/// Whether that parameter of the route is an account.
pub(crate) fn names_account(route: &str, parameter: &str) -> bool {
    parameter == "user_id" || (route.starts_with("/2/users/") && matches!(parameter, "id" | "target"))
}

fn account_named(value: &str) -> Option<AccountName> {
    let subject = || value.strip_prefix("subject:").map(|subject| AccountName::Subject(subject.into()));
    (value == "me").then_some(AccountName::Own).or_else(subject)
}

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let rejection = match axum::extract::Path::from_request_parts(parts, state).await {
            Ok(path) => return Ok(Self(path.0)),
            Err(rejection) => Problem::invalid(format!("{rejection}.")),
        };
        let parameters = RawPathParams::from_request_parts(parts, state).await;
        let (Ok(parameters), Some(route), Some(naming)) =
            (parameters, parts.extensions.get::<MatchedPath>(), parts.extensions.get::<Naming>())
        else {
            return Err(rejection);
        };
        let (mut values, mut has_named) = (Vec::new(), false);
        for (parameter, value) in &parameters {
            let name = account_named(value).filter(|_| names_account(route.as_str(), parameter));
            has_named |= name.is_some();
            values.push(match name {
                Some(name) => naming.resolve(name).await?.to_string(),
                None => value.to_owned(),
            });
        }
        let values = if let [only] = &values[..] { Value::from(only.as_str()) } else { values.into() };
        let invalid =
            |error| if has_named { Problem::invalid(format!("Invalid URL: {error}.")) } else { rejection };
        serde_json::from_value(values).map(Self).map_err(invalid)
    }
}
