//! The accounts file.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::destination::Destination;
use super::json::{self, optional_text};
use super::pipeline::{Failure, Name, Record};
use super::source::{Line, Lines};
use super::subject::Subject;

/// Read from a line of the file, and written as the body of `POST /2/users`.
#[derive(Deserialize, Serialize)]
pub struct Account {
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
}

impl Account {
    /// The account of a subject that only follows or posts mention.
    pub fn bare(subject: Subject) -> Self {
        Self { subject, username: None, name: None, description: None, profile_image_url: None, custom: None }
    }
}

pub fn read(lines: Lines<'_>) -> impl Iterator<Item = Line<Account>> {
    lines.map(|line| line.and_then(|text| json::parse(&text)))
}

impl Record for Account {
    const PLURAL: &str = "accounts";

    fn claims(&self) -> Vec<Name> {
        let username = self.username.as_deref().or(self.subject.as_username());
        let username = username.map(|username| Name::Username(username.to_ascii_lowercase()));
        username.into_iter().chain([Name::Subject(self.subject.clone())]).collect()
    }

    async fn send(self, destination: &Destination) -> Result<(), Failure> {
        destination.register(self).await
    }
}
