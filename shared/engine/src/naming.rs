//! A request may name an account without knowing its id.

use flockline_model::UserId;
use flockline_store::{Store, accounts};

use crate::{Actor, Refusal, Result, check};

pub enum AccountName {
    Id(UserId),
    Own,
    /// For services only.
    Subject(String),
}

/// Finds accounts for one actor, at their expense.
#[derive(Clone)]
pub struct Naming {
    store: Store,
    own: Option<UserId>,
    is_service: bool,
}

impl<U> Actor<U> {
    pub fn naming(&self) -> Naming {
        Naming { store: self.store.clone(), own: self.account, is_service: self.identity.is_service }
    }
}

impl Naming {
    pub async fn resolve(&self, name: AccountName) -> Result<UserId> {
        match name {
            AccountName::Id(id) => Ok(id),
            AccountName::Own => self.own.ok_or(Refusal::NoAccount),
            AccountName::Subject(_) if !self.is_service => Err(Refusal::NeedsService("Naming a subject")),
            AccountName::Subject(subject) => {
                let owner = accounts::owner_of(&self.store, &check::subject(&subject)?).await?;
                owner.map(|owner| owner.id).ok_or(Refusal::NoSuchSubject(subject))
            }
        }
    }
}
