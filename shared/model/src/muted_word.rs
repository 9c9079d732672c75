use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Stamp;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MutedWord {
    pub id: Stamp,
    /// As it was typed.
    pub phrase: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<Timestamp>,
}

impl MutedWord {
    pub fn holds_at(&self, now: Timestamp) -> bool {
        self.expires.is_none_or(|expires| now < expires)
    }
}
