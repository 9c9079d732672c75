//! Lets the engine watch what a request's calls cost, and stop its reads.

use std::sync::Arc;

use flockline_model::allowance::Cost;
use jiff::Timestamp;

use crate::{Pending, Result, Store};

pub trait Meter: Send + Sync {
    /// Asked before every read. Writes are never stopped.
    fn may_read(&self) -> Result<(), Overrun>;

    /// Told after every call.
    fn record(&self, cost: Cost) -> Pending<'_, ()>;

    /// Told that the lists of this many authors are about to be read.
    fn expect_authors(&self, authors: usize);

    /// Whether a read that could end early should.
    fn is_running_low(&self) -> bool;
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Overrun {
    #[error("The answer would take more than one request may. Ask for fewer items, fields or expansions.")]
    Budget,
    #[error("This account has used up its allowance. Try again at {until}.")]
    Allowance { until: Timestamp },
}

impl Store {
    /// The same store, with its calls passing `meter`.
    pub fn metered(&self, meter: Arc<dyn Meter>) -> Self {
        Self { meter: Some(meter), ..self.clone() }
    }

    pub fn unmetered(&self) -> Self {
        Self { meter: None, ..self.clone() }
    }

    pub fn is_running_low(&self) -> bool {
        self.meter.as_ref().is_some_and(|meter| meter.is_running_low())
    }

    /// Counts a cost against the meter. One that cannot be stored is let go, rather than fail what it was for.
    pub async fn charge(&self, cost: Cost) {
        if let Some(meter) = &self.meter
            && let Err(error) = meter.record(cost).await
        {
            tracing::warn!(%error, "some spending was not counted");
        }
    }

    pub(crate) fn may_read(&self) -> Result<()> {
        Ok(self.meter.as_ref().map_or(Ok(()), |meter| meter.may_read())?)
    }

    pub(crate) fn expect_authors(&self, authors: usize) {
        self.meter.iter().for_each(|meter| meter.expect_authors(authors));
    }
}
