use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::json::optional_text;
use super::subject::Subject;

/// Read from a line of the accounts file, and written as the body of `POST /2/users`.
#[derive(Deserialize, Serialize)]
pub struct NewAccount {
    #[serde(skip_serializing)]
    pub subject: Subject,
    #[serde(default, deserialize_with = "optional_text", skip_serializing_if = "Option::is_none")]
    pub username: Option<String>,
    #[serde(default, deserialize_with = "optional_text", skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(default, deserialize_with = "optional_text", skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(default, deserialize_with = "optional_text", skip_serializing_if = "Option::is_none")]
    profile_image_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    custom: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protected: Option<bool>,
}

impl NewAccount {
    /// The account of a subject that only follows or posts mention.
    pub fn bare(subject: Subject) -> Self {
        Self {
            subject,
            username: None,
            name: None,
            description: None,
            profile_image_url: None,
            custom: None,
            protected: None,
        }
    }
}
