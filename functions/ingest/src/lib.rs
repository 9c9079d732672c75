//! Makes the search index, the threads and the trends agree with the tweets, and hands each change to the live searches and
//! the followed hashtags that it may concern.

mod agree;
mod hashtags;
mod live_searches;
mod sightings;

use flockline_lambda::{Environment, Error, Handler};
use flockline_model::IngestJob;
use flockline_store::sockets::listeners::Presence;
use flockline_store::{Result, Store, tweets};
use live_searches::Change;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::consumer(environment.store()?, None, consume))
}

async fn consume(store: Store, jobs: Vec<IngestJob>) -> Result<()> {
    let (mut ids, mut changes) = (Vec::new(), Vec::new());
    for job in jobs {
        let (tweet, change) = match job {
            IngestJob::TweetChanged { tweet } => (tweet, Some(Change::PostedOrDeleted)),
            IngestJob::TweetEdited { tweet, edit } => (tweet.id, Some(Change::Edited(edit))),
            IngestJob::Reindex { tweet } => (tweet, None),
        };
        ids.push(tweet);
        changes.extend(change.map(|change| (tweet, change)));
    }
    let (mut tweets, is_heard) =
        tokio::try_join!(tweets::get_all(&store, ids), Presence::Searches.is_present(&store))?;
    // A job for a later delete or edit may have finished before these writes, so the last to write looks again.
    while !tweets.is_empty() {
        let related = agree::related_to(&store, &tweets).await?;
        // The index first: a client that subscribes and then searches must find the tweet one way or the other.
        let indexed = agree::write(&store, &tweets, &related).await?;
        let searched = if is_heard { &changes[..] } else { &[] };
        tokio::try_join!(
            live_searches::announce(&store, searched, &indexed),
            hashtags::announce(&store, &changes, &indexed),
            sightings::write(&store, &tweets)
        )?;
        tweets = agree::changed_since(&store, &tweets, &related).await?;
        changes.retain(|(id, _)| tweets.iter().any(|tweet| tweet.id == *id && tweet.deleted));
    }
    Ok(())
}
