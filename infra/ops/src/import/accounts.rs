//! The accounts file.

use super::destination::Destination;
use super::failure::Failure;
use super::name::Name;
use super::new_account::NewAccount;
use super::pipeline::{Record, Remark};

pub const KEYS: &[&str] =
    &["subject", "username", "name", "description", "profile_image_url", "custom", "protected"];

impl Record for NewAccount {
    const PLURAL: &str = "accounts";

    fn claims(&self) -> Vec<Name> {
        let username = self.username.as_deref().or(self.subject.as_username());
        let username = username.map(|username| Name::Username(username.to_ascii_lowercase()));
        username.into_iter().chain([Name::Subject(self.subject.clone())]).collect()
    }

    async fn send(self, destination: &Destination) -> Result<Option<Remark>, Failure> {
        destination.register(self).await.map(|()| None)
    }
}
