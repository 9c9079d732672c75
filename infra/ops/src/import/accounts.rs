//! The accounts file.

use super::destination::Destination;
use super::failure::Failure;
use super::json;
use super::name::Name;
use super::new_account::NewAccount;
use super::pipeline::Record;
use super::source::{Line, Lines};

pub fn read(lines: Lines<'_>) -> impl Iterator<Item = Line<NewAccount>> {
    lines.map(|line| line.and_then(|text| json::parse(&text)))
}

impl Record for NewAccount {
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
