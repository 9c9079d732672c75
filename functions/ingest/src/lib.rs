//! Makes the search index agree with the tweets, and hands each change to the live searches it may concern.

mod live_searches;

use flockline_lambda::{Environment, Error, Handler};
use flockline_model::{Fact, Facts, IngestJob, Tweet, TweetId};
use flockline_store::Consistency::Strong;
use flockline_store::sockets::listeners::Presence;
use flockline_store::{Recall, Result, Store, facts, index, map, tweets};
use flockline_text::Document;

const TWEETS_AT_ONCE: usize = 10;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::consumer(environment.store()?, None, consume))
}

async fn consume(store: Store, jobs: Vec<IngestJob>) -> Result<()> {
    let (mut news, mut again) = (Vec::new(), Vec::new());
    for job in jobs {
        match job {
            IngestJob::TweetChanged { tweet } => news.push(tweet),
            IngestJob::Reindex { tweet } => again.push(tweet),
        }
    }
    let changed = tweets::get_all(&store, [again, news.clone()].concat());
    let (changed, is_heard) = tokio::try_join!(changed, Presence::Searches.is_present(&store))?;
    let announce = async |mut tweets: Vec<(TweetId, _)>| {
        tweets.retain(|(id, _)| is_heard && news.contains(id));
        live_searches::announce(&store, tweets).await
    };
    let (mut deleted, live): (Vec<_>, Vec<_>) = changed.into_iter().partition(|tweet| tweet.deleted);
    let originals = originals_of(&store, &live).await?;
    // The index first: a client that subscribes and then searches must find the tweet one way or the other.
    announce(map(TWEETS_AT_ONCE, live.iter().map(|tweet| add(&store, tweet, &originals))).await?).await?;

    // A delete that overtook these writes has already looked for their postings and found none.
    let indexed = tweets::get_all(&store, live.iter().map(|tweet| tweet.id).collect()).await?;
    deleted.extend(indexed.into_iter().filter(|tweet| tweet.deleted));
    let removals =
        deleted.iter().map(|tweet| async { Ok((tweet.id, index::remove(&store, tweet.id).await?)) });
    announce(map(TWEETS_AT_ONCE, removals).await?).await
}

/// From memory where it can, since a viral tweet is in every batch.
async fn originals_of(store: &Store, tweets: &[Tweet]) -> Result<Facts> {
    let wanted = tweets.iter().filter_map(|tweet| Some(Fact::Tweet(tweet.retweet_of?.id))).collect();
    let mut originals = Facts::default();
    facts::recall(store, None, wanted, (Strong, &mut Recall::default()), &mut originals).await?;
    Ok(originals)
}

/// Gives the digests under which a live search may wait for it.
async fn add(store: &Store, tweet: &Tweet, originals: &Facts) -> Result<(TweetId, Vec<String>)> {
    let original = originals.tweet(tweet.content_id());
    let terms = Document::new(tweet, original).postings(store.settings.max_tweet_length);
    index::add(store, tweet.into(), &terms).await?;
    Ok((tweet.id, terms.iter().map(index::digest).chain(index::former_digests(&terms)).collect()))
}
