//! Clears away what a deleted account, tweet, list or community, an edit, a block, an unlocking or an upload left behind, in shifts.
//!
//! The next shift is left to the sweep, because Lambda cuts off a function that keeps queueing its own work.

use std::time::Duration;

use flockline_engine::graph::followers;
use flockline_lambda::{Environment, Error, Handler};
use flockline_model::{EraseJob, Job, Standing, TweetId, TweetRef, UserId};
use flockline_store::{
    Result, Store, accounts, communities, edits, erasure, outbox, queues, retweets, tally, uploads,
    user_lists,
};

/// Well inside the function's timeout.
const SHIFT: Duration = Duration::from_secs(15);
const RETWEETS_AT_ONCE: usize = 100;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::consumer(environment.store()?, None, consume))
}

async fn consume(store: Store, jobs: Vec<EraseJob>) -> Result<()> {
    for job in jobs {
        let next_shift = match job {
            EraseJob::Erase { account } => erase(&store, account).await?,
            EraseJob::UncountRetweets { tweet, rest } => uncount_retweets(&store, tweet, rest).await?,
            EraseJob::ReindexRetweets { tweet, rest } => reindex_retweets(&store, tweet, rest).await?,
            EraseJob::ForgetVersions { tweet } => forget_versions(&store, tweet).await?,
            EraseJob::ReviewUpload { account, upload } => {
                uploads::review(&store, account, upload).await.map(|()| None)?
            }
            EraseJob::PurgeCommunity { community } => {
                let step = || communities::purge_step(&store, community);
                clear(&store, step).await?.then_some(Job::PurgeCommunity { community })
            }
            EraseJob::PurgeList { list } => clear(&store, || user_lists::purge_step(&store, list))
                .await?
                .then_some(Job::PurgeList { list }),
            EraseJob::Unlist { owner, member, at } => {
                user_lists::members::remove_from_all(&store, owner, member, at).await.map(|()| None)?
            }
            EraseJob::AcceptRequests { account, rest } => accept_requests(&store, account, rest).await?,
        };
        if let Some(job) = next_shift {
            outbox::defer(&store, &[job]).await?;
        }
    }
    Ok(())
}

async fn erase(store: &Store, account: UserId) -> Result<Option<Job>> {
    if accounts::get(store, account).await?.is_none_or(|account| account.standing != Standing::Erased) {
        return Ok(None);
    }
    Ok(clear(store, || erasure::step(store, account)).await?.then_some(Job::Erase { account }))
}

/// Each step removes what it finds, so starting again from the top is all that resuming takes. True if another shift is
/// due: only one that finds nothing is the last, which also catches requests that were under way at the start.
async fn clear<Step: Future<Output = Result<bool>>>(store: &Store, step: impl Fn() -> Step) -> Result<bool> {
    let (start, mut found_any) = (store.now(), false);
    while store.now() < start + SHIFT && step().await? {
        found_any = true;
    }
    Ok(found_any)
}

async fn uncount_retweets(store: &Store, tweet: TweetId, mut rest: Option<UserId>) -> Result<Option<Job>> {
    let start = store.now();
    loop {
        rest = tally::recount_retweets(store, tweet, rest.unwrap_or(UserId::MAX)).await?;
        if rest.is_none() || store.now() >= start + SHIFT {
            return Ok(rest.map(|_| Job::UncountRetweets { tweet, rest }));
        }
    }
}

async fn reindex_retweets(store: &Store, tweet: TweetId, mut rest: Option<UserId>) -> Result<Option<Job>> {
    // Until then, `ingest` may index a retweet by the words that it remembers.
    tokio::time::sleep(store.settings.staleness.unsigned_abs()).await;
    let start = store.now();
    loop {
        let retweets = retweets::of(store, tweet, rest.unwrap_or(UserId::MAX), RETWEETS_AT_ONCE).await?;
        queues::send(store, &Vec::from_iter(retweets.iter().map(|it| Job::Reindex { tweet: it.id }))).await?;
        rest = retweets.get(RETWEETS_AT_ONCE - 1).map(|last| last.author.previous());
        if rest.is_none() || store.now() >= start + SHIFT {
            return Ok(rest.map(|_| Job::ReindexRetweets { tweet, rest }));
        }
    }
}

async fn forget_versions(store: &Store, tweet: TweetRef) -> Result<Option<Job>> {
    let start = store.now();
    while edits::forget_versions(store, tweet).await? {
        if store.now() >= start + SHIFT {
            return Ok(Some(Job::ForgetVersions { tweet }));
        }
    }
    Ok(None)
}

async fn accept_requests(store: &Store, account: UserId, mut rest: Option<UserId>) -> Result<Option<Job>> {
    let start = store.now();
    loop {
        rest = followers::accept_waiting(store, account, rest.unwrap_or(UserId::MAX)).await?;
        if rest.is_none() || store.now() >= start + SHIFT {
            return Ok(rest.map(|_| Job::AcceptRequests { account, rest }));
        }
    }
}
