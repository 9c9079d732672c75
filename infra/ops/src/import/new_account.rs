use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::json::optional_text;
use super::keys::Shape;
use super::subject::Subject;

/// Read from a line of the accounts file, and written as the body of `POST /2/users`.
#[derive(Deserialize, Serialize)]
pub struct NewAccount {
    #[serde(skip_serializing)]
    pub subject: Subject,
    #[serde(default, deserialize_with = "optional_text", skip_serializing_if = "Option::is_none")]
    pub username: Option<String>,
    #[serde(default, deserialize_with = "optional_text", skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, deserialize_with = "optional_text", skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(default, deserialize_with = "optional_text", skip_serializing_if = "Option::is_none")]
    pub profile_image_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub custom: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protected: Option<bool>,
    /// To try before the subject, if no username is given.
    #[serde(skip)]
    pub wished_username: Option<String>,
    /// As the file has it, before any mending.
    #[serde(skip)]
    pub original_username: Option<String>,
    #[serde(default, skip_serializing)]
    shape: Shape,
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
            wished_username: None,
            original_username: None,
            shape: Shape::default(),
        }
    }

    /// As the body of an edit. An empty cell clears its field, and an absent column leaves it.
    pub fn as_changes(&self) -> Map<String, Value> {
        let empty = [("name", json!("")), ("description", json!("")), ("custom", json!({}))];
        let empty = empty.into_iter().filter(|(key, _)| self.shape.has(key));
        let given = json!(self).as_object().cloned().unwrap_or_default();
        empty.map(|(key, value)| (key.into(), value)).chain(given).collect()
    }
}
