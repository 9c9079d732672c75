//! The accounts file.

use super::destination::Destination;
use super::failure::Failure;
use super::keys;
use super::name::Name;
use super::naming::Naming;
use super::new_account::NewAccount;
use super::pipeline::{Record, Remark};
use super::source::Source;
use super::survey::Survey;
use super::vocabulary::ACCOUNTS;

/// An account that cannot be read would be made by its first post, without its lock.
pub fn survey(source: &Source, naming: &Naming) -> anyhow::Result<Survey> {
    let mut survey = keys::survey(source, &ACCOUNTS, naming)?;
    let may_have_locks = survey.has("protected") || !survey.has("subject");
    if may_have_locks && !survey.has_doubts() {
        let mut lines = keys::read::<NewAccount>(source, &ACCOUNTS, naming)?;
        if let Some((line, cause)) = lines.find_map(|line| Some((line.number, line.content.err()?))) {
            survey.doubt(line, "a lock", || {
                format!("{cause}. It may be protected, and its posts would be public")
            });
        }
    }
    Ok(survey)
}

impl Record for NewAccount {
    const PLURAL: &str = "accounts";

    fn claims(&self) -> Vec<Name> {
        let username = self.username.as_deref().or(self.subject.as_username());
        let username = username.map(|username| Name::Username(username.to_ascii_lowercase()));
        username.into_iter().chain([Name::Subject(self.subject.clone())]).collect()
    }

    async fn send(mut self, destination: &Destination) -> Result<Vec<Remark>, Failure> {
        let mut changes =
            destination.mender.as_ref().map(|mender| mender.account(&mut self)).unwrap_or_default();
        changes.extend(destination.register(self).await?);
        Ok(changes.into_iter().map(Remark::Mended).collect())
    }
}
