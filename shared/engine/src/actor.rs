use std::marker::PhantomData;
use std::sync::Arc;

use flockline_model::allowance::Cost;
use flockline_model::visibility::Viewer;
use flockline_model::{Standing, UserId, token};
use flockline_store::accounts::{self, Owner};
use flockline_store::allowances::Payer;
use flockline_store::limits::{self, RateLimit};
use flockline_store::{Pending, Store};

use crate::budget::{RequestMeter, later};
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
    /// Whether a service is acting for the subject, who will see the answer.
    pub is_delegated: bool,
    /// The token's own subject, whomever it acts for.
    pub bearer: String,
}

/// Someone who has been let in to carry out the use case `U`.
pub struct Actor<U> {
    /// Its calls pass `meter`.
    pub(crate) store: Store,
    pub(crate) meter: Arc<RequestMeter>,
    pub(crate) identity: Identity,
    /// `None` for a subject that has not signed up.
    pub(crate) account: Option<UserId>,
    use_case: PhantomData<fn() -> U>,
}

pub struct Admission<T> {
    /// What is left of the use case's limit, if one applies. A refused request is told too.
    pub rate_limit: Option<RateLimit>,
    pub outcome: Result<T>,
}

impl<U: UseCase> Actor<U> {
    pub async fn admit(store: &Store, identity: Identity) -> Admission<Self> {
        let meter = identity.meter(store, U::TERMS);
        let Admission { rate_limit, outcome } = identity.admit_with(&meter, U::TERMS).await;
        let actor = |account| Self { store: meter.store(), meter, identity, account, use_case: PhantomData };
        Admission { rate_limit, outcome: outcome.map(actor) }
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

    /// The time of something that is imported, which only a service may do. With none given, it is now.
    pub(crate) fn time_of_import(&self, created_at: Option<jiff::Timestamp>) -> Result<jiff::Timestamp> {
        self.must_be_service("`import`")?;
        check::past(created_at, self.store.now())?;
        Ok(created_at.unwrap_or_else(|| self.store.now()))
    }

    pub(crate) fn must_be_moderator(&self) -> Result<()> {
        self.identity.is_moderator.then_some(()).ok_or(Refusal::NeedsModerator)
    }

    /// Whether it is the app's back end itself, and not someone whom that acts for.
    pub(crate) fn is_service_in_person(&self) -> bool {
        self.identity.is_service && !self.identity.is_delegated
    }

    /// For what only a moderator may see, and not someone whom they act for.
    pub(crate) fn is_moderator_in_person(&self) -> bool {
        self.identity.is_moderator && !self.identity.is_delegated
    }

    /// Charges the allowance for what consumers will spend. With no allowance, that is not even worked out.
    pub(crate) async fn pay_for(&self, cost: impl FnOnce() -> Cost) {
        if self.meter.spending.is_some() {
            self.store.charge(cost() + later::larger_accounts(&self.store.settings)).await;
        }
    }

    pub(crate) fn reader(&self) -> Reader {
        Reader::new(&self.store, &self.viewer()).showing_subjects(self.identity.is_service)
    }

    pub(crate) fn strong_reader(&self) -> Reader {
        Reader::strong(&self.store, &self.viewer()).showing_subjects(self.identity.is_service)
    }

    /// For looking up what the actor has named. A moderator's sees through blocks and suspensions.
    pub(crate) fn reviewer(&self) -> Reader {
        if self.is_moderator_in_person() { self.reader().reviewing() } else { self.reader() }
    }

    fn viewer(&self) -> Viewer {
        Viewer { id: self.account, country: self.identity.country.clone() }
    }
}

impl Identity {
    /// Counts one use, and finds the subject's account. Only the released `Caller` brings terms of its own.
    #[doc(hidden)]
    pub async fn admit(&self, store: &Store, terms: Terms<'_>) -> Admission<Option<UserId>> {
        self.admit_with(&self.meter(store, terms), terms).await
    }

    /// A service is trusted, and imports through these same use cases.
    fn is_limited(&self, store: &Store) -> bool {
        store.settings.rate_limits && !self.is_service
    }

    fn meter(&self, store: &Store, terms: Terms<'_>) -> Arc<RequestMeter> {
        let payer = self.is_limited(store).then(|| Payer::Subject(self.subject.clone()));
        RequestMeter::new(store, terms.budget, payer)
    }

    async fn admit_with(&self, meter: &Arc<RequestMeter>, terms: Terms<'_>) -> Admission<Option<UserId>> {
        let (store, mut rate_limit) = (&meter.store(), None);
        let outcome = async {
            check::subject(&self.subject)?;
            meter.within_allowance()?;
            let (counted, owner) = tokio::join!(self.count(store, terms), self.owner(store, meter));
            rate_limit = counted?;
            meter.within_allowance()?;
            if let Some(RateLimit { granted: false, limit, .. }) = rate_limit {
                return Err(Refusal::RateLimited { limit });
            }
            match owner? {
                Some(owner) if owner.standing != Standing::Active => Err(Refusal::Suspended),
                owner => Ok(owner.map(|owner| owner.id)),
            }
        };
        let outcome = outcome.await;
        meter.begin_try();
        Admission { outcome, rate_limit }
    }

    fn count<'a>(&'a self, store: &'a Store, terms: Terms<'a>) -> Pending<'a, Option<RateLimit>> {
        Box::pin(async move {
            let Some(limit) = terms.limit.filter(|_| self.is_limited(store)) else { return Ok(None) };
            let key = format!("{} {}", terms.name, token::digest::<12>(&self.subject));
            limits::take(store, &key, limit, WINDOW).await.map(Some)
        })
    }

    fn owner<'a>(&'a self, store: &'a Store, meter: &'a RequestMeter) -> Pending<'a, Option<Owner>> {
        Box::pin(async move {
            let owner = accounts::owner_of(store, &self.subject).await?;
            if let Some(spending) = &meter.spending {
                spending.catch_up(store, &self.subject, owner).await?;
            }
            Ok(owner)
        })
    }
}
