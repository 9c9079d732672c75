use bytes::Bytes;
use http::StatusCode;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::error::Error;

pub struct Response {
    pub status: StatusCode,
    pub(super) body: Bytes,
}

impl Response {
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Error> {
        Ok(serde_json::from_slice(&self.body)?)
    }

    /// The id of the account or tweet that the answer holds.
    pub fn id<Id: DeserializeOwned>(&self) -> Result<Id, Error> {
        self.found_id()?.ok_or_else(|| Error::Json(serde::de::Error::missing_field("data")))
    }

    pub fn found_id<Id: DeserializeOwned>(&self) -> Result<Option<Id>, Error> {
        #[derive(Deserialize)]
        struct Answer<Id> {
            data: Option<Resource<Id>>,
        }

        #[derive(Deserialize)]
        struct Resource<Id> {
            id: Id,
        }

        Ok(self.json::<Answer<Id>>()?.data.map(|resource| resource.id))
    }

    pub(super) fn accepted(self) -> Result<Self, Error> {
        if self.status.is_success() {
            return Ok(self);
        }
        let detail = self.json().ok().and_then(Problem::cause);
        let detail = detail.unwrap_or_else(|| self.status.canonical_reason().unwrap_or("Refused").to_owned());
        Err(Error::Refused { status: self.status, detail })
    }
}

#[derive(Deserialize)]
struct Problem {
    detail: Option<String>,
    #[serde(default)]
    errors: Vec<Fault>,
}

#[derive(Deserialize)]
struct Fault {
    message: String,
}

impl Problem {
    /// Where X's format lists faults, its `detail` may say only that there are some.
    fn cause(self) -> Option<String> {
        if self.errors.is_empty() {
            self.detail
        } else {
            Some(self.errors.iter().map(|fault| &fault.message).join("; "))
        }
    }
}
