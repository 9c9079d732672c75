//! What is counted, and towards what.

use flockline_model::{Counted, Edge, Tweet, TweetId, UserId};

use super::{Counter, parts};
use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Table, from_item};
use crate::{Result, Store, graph, likes, tweets, votes};

/// Names a fact.
#[derive(Clone, Copy)]
pub enum Pointer {
    Tweet { tweet: TweetId },
    Follow { follower: UserId, followee: UserId },
    Like { account: UserId, tweet: TweetId },
    Vote { account: UserId, tweet: TweetId },
}

/// A fact, and its flag.
pub struct Countable {
    pub key: Key,
    pub counted: bool,
    pub holds: bool,
    /// A condition that is true as long as its item says what it did.
    pub still: &'static str,
    pub counters: Vec<Counter>,
    pub tweet: Option<Tweet>,
}

/// What is pointed at, read strongly. A retweet holds only as long as its original is there.
pub async fn load(store: &Store, pointers: &[Pointer]) -> Result<Vec<Countable>> {
    let mut items = store.get_all(pointers.iter().map(key_of).collect(), Strong).await?;
    let facts =
        pointers.iter().filter_map(|pointer| Some(Countable::new(pointer, items.remove(&key_of(pointer))?)));
    let mut facts: Vec<_> = facts.collect::<Result<_>>()?;

    // A crowded original is not asked. Were it gone, gathering its counts would find that out.
    let originals = facts.iter().filter_map(Countable::rests_on);
    let (crowded, quiet): (Vec<_>, _) =
        originals.partition(|id| parts::is_crowded(store, Counted::Tweet(*id)));
    let mut there = tweets::undeleted(store, quiet).await?;
    there.extend(crowded);
    for fact in &mut facts {
        fact.holds &= fact.rests_on().is_none_or(|original| there.contains(&original));
    }
    Ok(facts)
}

fn key_of(pointer: &Pointer) -> Key {
    match *pointer {
        Pointer::Tweet { tweet } => tweets::key(tweet),
        Pointer::Follow { follower, followee } => graph::edge_key(follower, followee),
        Pointer::Like { account, tweet } => likes::key(account, tweet),
        Pointer::Vote { account, tweet } => votes::key(account, tweet),
    }
}

/// What points at an item, unless it is one of the other things that its table holds.
pub fn pointer_to(key: &Key) -> Option<Pointer> {
    let (pk, sk) = (&key.pk, &key.sk);
    let pointer = match key.table {
        Table::Tweets => Pointer::Tweet { tweet: pk.parse().ok()? },
        Table::Graph => Pointer::Follow { follower: pk.parse().ok()?, followee: sk.parse().ok()? },
        Table::Likes if let Some((account, tweet)) = votes::named_by(key) => Pointer::Vote { account, tweet },
        Table::Likes => Pointer::Like { account: pk.parse().ok()?, tweet: sk.parse().ok()? },
        _ => return None,
    };
    (key_of(&pointer) == *key).then_some(pointer)
}

impl Countable {
    /// As far as its own item tells.
    pub fn new(pointer: &Pointer, item: Item) -> Result<Self> {
        let key = key_of(pointer);
        Ok(match *pointer {
            Pointer::Follow { follower, followee } => {
                let edge: Edge = from_item(item)?;
                let holds = edge.follows();
                let still =
                    if holds { "attribute_exists(#following)" } else { "attribute_not_exists(#following)" };
                let counters = vec![Counter::Following(follower), Counter::Followers(followee)];
                Self { key, counted: edge.counted, holds, still, counters, tweet: None }
            }
            Pointer::Like { account, tweet } => {
                let like: likes::Like = from_item(item)?;
                let holds = like.liked.is_some();
                let still = if holds { likes::IS_LIKED } else { likes::IS_NOT_LIKED };
                let counters = vec![Counter::LikesBy(account), Counter::Likes(tweet)];
                Self { key, counted: like.counted, holds, still, counters, tweet: None }
            }
            Pointer::Vote { tweet, .. } => {
                let votes::Vote { position, counted, withdrawn } = from_item(item)?;
                let still = if withdrawn {
                    "attribute_exists(#withdrawn)"
                } else {
                    "attribute_exists(pk) AND attribute_not_exists(#withdrawn)"
                };
                Self {
                    key,
                    counted,
                    holds: !withdrawn,
                    still,
                    counters: vec![Counter::Votes(tweet, position)],
                    tweet: None,
                }
            }
            Pointer::Tweet { .. } => {
                let tweet: Tweet = from_item(item)?;
                let holds = !tweet.deleted;
                let still =
                    if holds { "attribute_not_exists(#deleted)" } else { "attribute_exists(#deleted)" };
                let counters = [
                    tweet.reply_to.map(|parent| Counter::Replies(parent.id)),
                    tweet.distant_root().filter(|_| tweet.counts_in_root).map(Counter::DeepReplies),
                    tweet.quote_of.map(|quoted| Counter::Quotes(quoted.id)),
                    tweet.retweet_of.map(|original| Counter::Retweets(original.id)),
                    Some(Counter::TweetsBy(tweet.author)),
                ];
                let counters = counters.into_iter().flatten().collect();
                Self { key, counted: tweet.counted, holds, still, counters, tweet: Some(tweet) }
            }
        })
    }

    /// For a retweet that has not been undone, its original.
    pub fn rests_on(&self) -> Option<TweetId> {
        Some(self.tweet.as_ref().filter(|tweet| !tweet.deleted)?.retweet_of?.id)
    }
}
