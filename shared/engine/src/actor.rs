use std::marker::PhantomData;

use flockline_model::visibility::Viewer;
use flockline_model::{Standing, UserId, token};
use flockline_store::limits::{self, Allowance};
use flockline_store::{Pending, Store, accounts};

use crate::read::Reader;
use crate::use_case::{Terms, UseCase, WINDOW};
use crate::{Refusal, Result, check};

/// Who is asking, as the transport has verified it.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    /// The token's subject, or the one that a service acts for.
    pub subject: String,
    pub country: Option<String>,
    pub is_service: bool,
    pub is_moderator: bool,
}

/// Someone who has been let in to carry out the use case `U`.
pub struct Actor<U> {
    pub(crate) store: Store,
    pub(crate) identity: Identity,
    /// `None` for a subject that has not signed up.
    pub(crate) account: Option<UserId>,
    use_case: PhantomData<fn() -> U>,
}

pub struct Admission<T> {
    /// What is left of the use case's limit, if one applies. A refused request is told too.
    pub allowance: Option<Allowance>,
    pub outcome: Result<T>,
}

impl<U: UseCase> Actor<U> {
    pub async fn admit(store: &Store, identity: Identity) -> Admission<Self> {
        let Admission { allowance, outcome } = identity.admit(store, U::TERMS).await;
        let actor = |account| Self { store: store.clone(), identity, account, use_case: PhantomData };
        Admission { allowance, outcome: outcome.map(actor) }
    }
}

impl<U> Actor<U> {
    pub fn account(&self) -> Result<UserId> {
        self.account.ok_or(Refusal::NoAccount)
    }

    /// For a request that names the account which it acts on.
    pub fn must_own(&self, named: UserId) -> Result<&Self> {
        let own = self.account()?;
        (own == named).then_some(self).ok_or(Refusal::NotOwnAccount { own })
    }

    pub(crate) fn must_be_service(&self, to_use: &'static str) -> Result<()> {
        self.identity.is_service.then_some(()).ok_or(Refusal::NeedsService(to_use))
    }

    pub(crate) fn must_be_moderator(&self) -> Result<()> {
        self.identity.is_moderator.then_some(()).ok_or(Refusal::NeedsModerator)
    }

    pub(crate) fn reader(&self) -> Reader {
        Reader::new(&self.store, &self.viewer())
    }

    pub(crate) fn strong_reader(&self) -> Reader {
        Reader::strong(&self.store, &self.viewer())
    }

    fn viewer(&self) -> Viewer {
        Viewer { id: self.account, country: self.identity.country.clone() }
    }
}

impl Identity {
    /// Counts one use, and finds the subject's account. Only the released `Caller` brings terms of its own.
    #[doc(hidden)]
    pub async fn admit(&self, store: &Store, terms: Terms<'_>) -> Admission<Option<UserId>> {
        let mut allowance = None;
        let within_limit = async {
            allowance = self.count(store, terms).await?;
            allowance
                .filter(|it| !it.granted)
                .map_or(Ok(()), |it| Err(Refusal::RateLimited { limit: it.limit }))
        };
        let outcome = async {
            check::subject(&self.subject)?;
            let owner = async { Ok(accounts::owner_of(store, &self.subject).await?) };
            match tokio::try_join!(within_limit, owner)?.1 {
                Some(owner) if owner.standing != Standing::Active => Err(Refusal::Suspended),
                owner => Ok(owner.map(|owner| owner.id)),
            }
        };
        Admission { outcome: outcome.await, allowance }
    }

    fn count<'a>(&'a self, store: &'a Store, terms: Terms<'a>) -> Pending<'a, Option<Allowance>> {
        Box::pin(async move {
            // A service is trusted, and imports through these same use cases.
            let applies = store.settings.rate_limits && !self.is_service;
            let Some(limit) = terms.limit.filter(|_| applies) else { return Ok(None) };
            let key = format!("{} {}", terms.name, token::digest::<12>(&self.subject));
            limits::take(store, &key, limit, WINDOW).await.map(Some)
        })
    }
}
