//! Erases what a deleted account left behind, a step at a time. Each step removes what it finds, so starting
//! again from the top is all that resuming takes.

use std::time::{Duration, Instant};

use flockline_lambda::{Environment, Error, Handler};
use flockline_model::{EraseJob, Job, Standing, UserId};
use flockline_store::{Result, Store, accounts, erasure, outbox};

/// Well inside the function's timeout.
const SHIFT: Duration = Duration::from_secs(15);

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::consumer(environment.store()?, None, consume))
}

async fn consume(store: Store, jobs: Vec<EraseJob>) -> Result<()> {
    for EraseJob::Erase { account } in jobs {
        erase(&store, account).await?;
    }
    Ok(())
}

async fn erase(store: &Store, account: UserId) -> Result<()> {
    if accounts::get(store, account).await?.is_none_or(|account| account.standing != Standing::Erased) {
        return Ok(());
    }
    let (start, mut found_any) = (Instant::now(), false);
    while start.elapsed() < SHIFT && erasure::step(store, account).await? {
        found_any = true;
    }
    // Only a shift that finds nothing is the last, which also catches requests that were under way at the start.
    // The next is left to the sweep, because Lambda cuts off a function that keeps queueing its own work.
    if found_any { outbox::defer(store, &[Job::Erase { account }]).await } else { Ok(()) }
}
