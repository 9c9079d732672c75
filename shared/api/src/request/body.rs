use std::str::FromStr;

use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use flockline_model::InvalidId;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::{Problem, Result};

const LARGEST_BODY: usize = 64 * 1024;

/// A JSON object, whatever the request calls its content type.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let too_large = |_| Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "The body is larger than 64 KB.");
        let bytes = axum::body::to_bytes(request.into_body(), LARGEST_BODY).await.map_err(too_large)?;
        Self::parse(&bytes)
    }
}

impl<T: DeserializeOwned> Body<T> {
    /// For a route that takes larger bodies, and has read one itself.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        if !json.starts_with(b"{") {
            return Err(Problem::invalid("The body must be a JSON object."));
        }
        let malformed =
            |error: &serde_json::Error| Problem::invalid(format!("The body is not valid JSON: {error}."));
        let mut parser = serde_json::Deserializer::from_slice(json);
        let value =
            serde_path_to_error::deserialize(&mut parser).map_err(|error| match error.inner().is_data() {
                true => Problem::invalid(format!("The body is not valid: {error}.")),
                false => malformed(error.inner()),
            })?;
        parser.end().map_err(|error| malformed(&error))?;
        Ok(Self(value))
    }
}

/// Reads an id, for `deserialize_with`, where X's clients may send a number in place of its digits.
pub fn id_or_number<'de, D: Deserializer<'de>, Id: FromStr<Err = InvalidId>>(
    deserializer: D,
) -> Result<Option<Id>, D::Error> {
    Option::deserialize(deserializer)?.map(id_in).transpose()
}

/// The same for a list.
pub fn ids_or_numbers<'de, D: Deserializer<'de>, Id: FromStr<Err = InvalidId>>(
    deserializer: D,
) -> Result<Option<Vec<Id>>, D::Error> {
    Option::<Vec<Value>>::deserialize(deserializer)?
        .map(|ids| ids.into_iter().map(id_in).collect())
        .transpose()
}

fn id_in<Id: FromStr<Err = InvalidId>, E: de::Error>(id: Value) -> Result<Id, E> {
    id.as_str().map_or_else(|| id.to_string(), String::from).parse().map_err(E::custom)
}
