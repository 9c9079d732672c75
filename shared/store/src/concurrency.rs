//! Many calls at once, but never too many, and patience with a service that is busy.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use futures::{StreamExt, TryStreamExt, stream};

use crate::{Error, Result};

/// Runs `calls`, `limit` at a time, and stops at the first error. Results come in no particular order.
pub fn map<T, Call>(
    limit: usize,
    calls: impl IntoIterator<Item = Call>,
) -> impl Future<Output = Result<Vec<T>>>
where
    Call: Future<Output = Result<T>>,
{
    // Collected first, or the caller's closure would have to be `Send` for every lifetime.
    stream::iter(calls.into_iter().collect::<Vec<_>>()).buffer_unordered(limit).try_collect()
}

/// Runs every one of `calls`, `limit` at a time, and only then reports the first error: one timeline that
/// cannot be written must not keep a tweet from the others.
pub fn each<Call>(limit: usize, calls: impl IntoIterator<Item = Call>) -> impl Future<Output = Result<()>>
where
    Call: Future<Output = Result<()>>,
{
    let outcomes = stream::iter(calls.into_iter().collect::<Vec<_>>()).buffer_unordered(limit);
    outcomes.fold(Ok(()), |first: Result<()>, outcome| std::future::ready(first.and(outcome)))
}

/// Paces the retries that the SDK leaves to us: conflicts, and batches that succeed in part.
pub(crate) struct Patience {
    operation: &'static str,
    pauses: ExponentialBackoff,
}

impl Patience {
    pub fn new(operation: &'static str) -> Self {
        let pauses = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(5))
            .with_max_delay(Duration::from_millis(400))
            .with_max_times(9)
            .with_jitter();
        Self { operation, pauses: pauses.build() }
    }

    /// Waits before another try, or gives up after two to three seconds in all.
    pub async fn pause(&mut self) -> Result<()> {
        let pause = self.pauses.next().ok_or_else(|| Error::contended(self.operation))?;
        tokio::time::sleep(pause).await;
        Ok(())
    }
}
