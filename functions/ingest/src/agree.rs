//! Writes what follows from some tweets as they were read, and tells which of them have changed since.

use std::collections::HashMap;

use flockline_model::{Fact, Facts, TagId, Tweet, TweetId};
use flockline_store::Consistency::Strong;
use flockline_store::{Recall, Result, Store, facts, index, map, threads, tweets};
use flockline_text::{Document, Hashtag};
use itertools::Itertools;

const TWEETS_AT_ONCE: usize = 10;

pub type Indexed = HashMap<TweetId, Listed>;

/// What a tweet is listed under, or was until it was deleted.
pub struct Listed {
    /// Those under which a live search may wait for it.
    pub digests: Vec<String>,
    pub tags: Vec<TagId>,
}

/// The originals of retweets, and the parents of replies that are replies themselves.
pub async fn related_to(store: &Store, tweets: &[Tweet]) -> Result<Facts> {
    let parents = tweets.iter().filter_map(|tweet| Some(tweet.distant_root().and(tweet.reply_to)?.id));
    recall(store, originals(tweets).chain(parents).collect()).await
}

fn originals(tweets: &[Tweet]) -> impl Iterator<Item = TweetId> {
    tweets.iter().filter(|tweet| !tweet.deleted).filter_map(|tweet| Some(tweet.retweet_of?.id))
}

/// From memory where it can, since a viral tweet is in every batch.
async fn recall(store: &Store, ids: Vec<TweetId>) -> Result<Facts> {
    let (wanted, mut found) = (ids.into_iter().map(Fact::Tweet).collect(), Facts::default());
    facts::recall(store, None, wanted, (Strong, &mut Recall::default()), &mut found).await?;
    Ok(found)
}

pub async fn write(store: &Store, tweets: &[Tweet], related: &Facts) -> Result<Indexed> {
    let writes = tweets.iter().map(|tweet| async move {
        let parent = tweet.reply_to.and_then(|parent| related.tweet(parent.id));
        let (listed, ()) =
            tokio::try_join!(postings(store, tweet, related), threads::enter(store, tweet, parent))?;
        Ok((tweet.id, listed))
    });
    Ok(map(TWEETS_AT_ONCE, writes).await?.into_iter().collect())
}

async fn postings(store: &Store, tweet: &Tweet, related: &Facts) -> Result<Listed> {
    let is_for_tags = tweet.retweet_of.is_none() && !tweet.tagged_in_private;
    if tweet.deleted {
        let (digests, tags) = index::withdraw(store, tweet.id).await?;
        return Ok(Listed { digests, tags: if is_for_tags { tags } else { Vec::new() } });
    }
    let terms =
        Document::new(tweet, related.tweet(tweet.content_id())).postings(store.settings.max_tweet_length);
    let digests = if version(tweet, related) > 0 || tweet.tagged_in_private {
        index::replace(store, tweet, &terms).await?
    } else {
        index::add(store, tweet.into(), &terms).await?;
        terms.iter().map(index::digest).chain(index::former_digests(&terms)).collect()
    };
    Ok(Listed {
        digests,
        tags: Hashtag::all_in(tweet).filter(|_| is_for_tags).map(|tag| tag.id).unique().collect(),
    })
}

/// A retweet has its original's words.
fn version(tweet: &Tweet, related: &Facts) -> u32 {
    tweet.retweet_of.and_then(|original| related.tweet(original.id)).unwrap_or(tweet).edits
}

/// Those that have been deleted or edited since they and `related` were read, as they are now.
pub async fn changed_since(store: &Store, tweets: &[Tweet], related: &Facts) -> Result<Vec<Tweet>> {
    let live = tweets.iter().filter(|tweet| !tweet.deleted);
    let written: HashMap<_, _> = live.map(|tweet| (tweet.id, version(tweet, related))).collect();
    let (mut now, related) = tokio::try_join!(
        tweets::get_all(store, written.keys().copied().collect_vec()),
        recall(store, originals(tweets).collect())
    )?;
    now.retain(|tweet| tweet.deleted || written.get(&tweet.id) != Some(&version(tweet, &related)));
    Ok(now)
}
