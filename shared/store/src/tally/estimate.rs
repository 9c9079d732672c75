//! Holds a counter against the list of what it counts. That takes no scan, but lists and counters both lag.

use flockline_model::{Entry, EntryKind, FollowerShard, Stamp, Tweet, TweetId, TweetRef, UserId, Window};
use flockline_text::{Plan, Term};

use super::Counter;
use crate::Consistency::Strong;
use crate::{Result, Store, authored, followers, graph, index, likes, retweets, tweets};

const ALL: usize = usize::MAX;
const ENTRIES_PER_PAGE: usize = 1000;

/// By how much the counter is above its list, or if negative, below it.
pub async fn excess(store: &Store, counter: Counter) -> Result<i64> {
    let (stored, listed) = tokio::try_join!(stored(store, counter), listed(store, counter))?;
    Ok(stored - listed as i64)
}

/// Not by way of the record, which shows a count that has fallen below zero as zero.
async fn stored(store: &Store, counter: Counter) -> Result<i64> {
    let item = store.get_all(vec![counter.key()], Strong).await?.into_values().next();
    let value = item.and_then(|mut item| item.remove(counter.name()));
    Ok(value.map(serde_dynamo::from_attribute_value).transpose()?.unwrap_or(0))
}

async fn listed(store: &Store, counter: Counter) -> Result<usize> {
    Ok(match counter {
        Counter::Followers(id) => followers::of(store, id, FollowerShard::WHOLE, ALL).await?.len(),
        Counter::Following(id) => {
            graph::edges_from(store, id, Strong).await?.iter().filter(|(_, edge)| edge.follows()).count()
        }
        Counter::TweetsBy(id) => tweets_by(store, id).await?,
        Counter::LikesBy(id) => likes::by_account(store, id, Stamp::MAX, ALL).await?.len(),
        Counter::Likes(id) => likes::of_tweet(store, id, Stamp::MAX, ALL).await?.len(),
        // Nothing lists votes by option, so only an audit can tell.
        Counter::Votes(..) => stored(store, counter).await?.try_into().unwrap_or(0),
        Counter::Retweets(id) => retweets::of(store, id, UserId::MAX, ALL).await?.len(),
        Counter::Replies(id) => {
            let Some(parent) = tweets::get(store, id).await? else { return Ok(0) };
            let in_thread = posted_under(store, Term::in_conversation(parent.conversation())).await?;
            let answers = in_thread.into_iter().filter(|it| it.kind == EntryKind::ReplyTo(parent.author));
            referring(store, answers.collect(), id, |tweet| tweet.reply_to).await?
        }
        Counter::DeepReplies(id) => {
            let in_thread = posted_under(store, Term::in_conversation(id)).await?;
            let tweets = tweets::get_all(store, in_thread.iter().map(|entry| entry.id).collect()).await?;
            tweets
                .iter()
                .filter(|it| !it.deleted && it.counts_in_root && it.distant_root() == Some(id))
                .count()
        }
        Counter::Quotes(id) => {
            referring(store, posted_under(store, Term::quotes_of(id)).await?, id, |tweet| tweet.quote_of)
                .await?
        }
    })
}

async fn tweets_by(store: &Store, author: UserId) -> Result<usize> {
    let entries =
        authored::merged(store, &[author], Window::ALL, ENTRIES_PER_PAGE, Strong).take(ALL, |_| true).await?;
    let originals = entries.iter().filter(|entry| entry.is_retweet()).map(Entry::content_id).collect();
    let there = tweets::undeleted(store, originals).await?;
    Ok(entries.iter().filter(|entry| !entry.is_retweet() || there.contains(&entry.content_id())).count())
}

async fn posted_under(store: &Store, term: Term) -> Result<Vec<Entry>> {
    index::candidates(store, &Plan::Term(term), Window::ALL).await?.take(ALL, |_| true).await
}

/// How many of the candidates are undeleted and have a `link` to `target`.
async fn referring(
    store: &Store,
    candidates: Vec<Entry>,
    target: TweetId,
    link: fn(&Tweet) -> Option<TweetRef>,
) -> Result<usize> {
    let tweets = tweets::get_all(store, candidates.iter().map(|entry| entry.id).collect()).await?;
    Ok(tweets.iter().filter(|tweet| !tweet.deleted && link(tweet).is_some_and(|it| it.id == target)).count())
}
