//! The communities file, and the memberships file.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::destination::Destination;
use super::failure::Failure;
use super::json::{optional_text, required_text};
use super::name::Name;
use super::pipeline::{Record, Remark};
use super::subject::{Subject, optional_subject};

/// Read from a line of the file, and written as the body of `POST /2/communities`.
#[derive(Deserialize, Serialize)]
pub struct NewCommunity {
    /// It is what makes importing it again harmless.
    #[serde(deserialize_with = "required_text")]
    pub external_id: String,
    #[serde(deserialize_with = "required_text")]
    name: String,
    #[serde(default, deserialize_with = "optional_text")]
    description: Option<String>,
    #[serde(default, deserialize_with = "optional_word")]
    access: Option<String>,
    #[serde(default, deserialize_with = "optional_word")]
    join_policy: Option<String>,
    /// Makes it members-only, and unless `join_policy` is given, by approval.
    #[serde(skip_serializing)]
    private: Option<bool>,
    custom: Option<Box<RawValue>>,
    #[serde(default, deserialize_with = "optional_subject", skip_serializing)]
    admin: Option<Subject>,
}

#[derive(Deserialize)]
pub struct Membership {
    #[serde(deserialize_with = "required_text")]
    community: String,
    subject: Subject,
    #[serde(default, deserialize_with = "optional_word")]
    role: Option<String>,
}

/// In any case, as databases keep their enums.
fn optional_word<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(optional_text(deserializer)?.map(|word| word.trim().to_lowercase()))
}

impl Record for NewCommunity {
    const PLURAL: &str = "communities";

    fn claims(&self) -> Vec<Name> {
        vec![Name::Community(self.external_id.clone())]
    }

    async fn send(mut self, destination: &Destination) -> Result<Vec<Remark>, Failure> {
        if self.private == Some(true) {
            self.access = Some("members".into());
            self.join_policy.get_or_insert("approval".into());
        }
        destination.found(&self).await?;
        if let Some(admin) = &self.admin {
            destination.enrol(&self.external_id, admin, Some("admin")).await?;
        }
        Ok(Vec::new())
    }
}

impl Record for Membership {
    const PLURAL: &str = "memberships";

    fn claims(&self) -> Vec<Name> {
        vec![Name::Subject(self.subject.clone())]
    }

    async fn send(self, destination: &Destination) -> Result<Vec<Remark>, Failure> {
        destination.enrol(&self.community, &self.subject, self.role.as_deref()).await.map(|()| Vec::new())
    }
}
