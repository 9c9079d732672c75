//! Who did what, when and why.

use flockline_model::Stamp;
use flockline_model::moderation::{LogEntry, Measure, Target};
use flockline_store::Store;
use flockline_store::moderation::log;

use super::desks::Desks;
use super::remark;
use crate::read::{Found, PageRequest};
use crate::use_case::ReadModerationLog;
use crate::{Actor, Result};

/// Newest first.
pub async fn read(actor: &Actor<ReadModerationLog>, page: PageRequest) -> Result<Found<LogEntry>> {
    let desks = Desks::of(actor).await?;
    let scope = "the moderators' log";
    let entries =
        log::newest(&actor.store, &desks.0, page.cursor(scope)?.unwrap_or(Stamp::MAX), page.limit + 1)
            .await?;
    let (entries, next_token) =
        page.cut(scope, entries.into_iter().map(|entry| (entry.id, entry)).collect())?;
    Ok(Found::of(entries).paged(next_token))
}

impl<U> Actor<U> {
    /// The store through which to take a measure. It logs whatever it commits.
    pub(crate) fn store_for(&self, measure: Measure, target: Target, note: Option<String>) -> Result<Store> {
        let (id, subject) = (Stamp::mint(self.store.now()), self.identity.bearer.clone());
        let moderator = self.account.filter(|_| !self.identity.is_delegated);
        let note = remark("`note`", note)?;
        Ok(log::recording(
            &self.store,
            &LogEntry { id, subject, moderator, measure, target, note },
            !self.identity.is_moderator,
        )?)
    }

    /// The same for a delete or an erasure, which is a measure only when it is not of one's own.
    pub(crate) fn store_for_removal(
        &self,
        measure: Measure,
        target: Target,
        note: Option<String>,
    ) -> Result<Store> {
        match self.account != Some(target.account) {
            true => self.store_for(measure, target, note),
            false => Ok(self.store.clone()),
        }
    }
}
