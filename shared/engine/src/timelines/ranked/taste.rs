//! What a reader has lately done, and seen.

use std::collections::{HashMap, HashSet};

use flockline_model::ranking::{self, Affinity, Interest};
use flockline_model::{Entry, EntryKind, Fact, Stamp, TweetId, UserId, Window};
use flockline_store::Consistency::Eventual;
use flockline_store::{Result, authored, clicks, impressions, likes};
use itertools::Itertools;

use crate::read::Reader;

/// Of the reader's likes, of their clicks, and of their own tweets.
const LATEST: usize = 100;
/// Tweets that are not in home must be read to learn their authors.
const MOST_LOOKED_UP: usize = 30;

#[derive(Default)]
pub struct Taste {
    /// The sum of the reader's interests in each author.
    weights: HashMap<UserId, f64>,
    /// With the originals of the retweets among them.
    seen: HashSet<TweetId>,
    /// Those that they have liked, opened or retweeted.
    known: HashSet<TweetId>,
}

impl Taste {
    pub async fn of(owner: UserId, home: &[Entry], with_affinity: bool, reader: &mut Reader) -> Result<Self> {
        let store = reader.store.clone();
        let affinities = async {
            if with_affinity { Self::in_authors(owner, home, reader).await } else { Ok(Self::default()) }
        };
        let (taste, mut seen) = tokio::try_join!(affinities, impressions::latest(&store, owner))?;
        seen.extend(
            home.iter().filter(|entry| seen.contains(&entry.id)).map(Entry::content_id).collect_vec(),
        );
        Ok(Self { seen, ..taste })
    }

    async fn in_authors(owner: UserId, home: &[Entry], reader: &mut Reader) -> Result<Self> {
        let mut own = authored::merged(&reader.store, &[owner], Window::ALL, LATEST, Eventual).with_budget(0);
        let (liked, clicked, own) = tokio::try_join!(
            likes::by_account(&reader.store, owner, Stamp::MAX, LATEST),
            clicks::latest(&reader.store, owner, LATEST),
            own.take(LATEST, |_| true),
        )?;
        let retweeted =
            own.iter().filter(|entry| entry.is_retweet()).map(|it| (it.content_id(), Interest::Retweet));
        let (liked, clicked) =
            (liked.into_iter().map(|(_, id)| (id, Interest::Like)), clicked.into_iter().unique());
        let in_tweets = liked.chain(retweeted).chain(clicked.map(|id| (id, Interest::Click))).collect_vec();

        let in_home: HashMap<_, _> = home.iter().map(|entry| (entry.id, entry.author)).collect();
        let elsewhere = in_tweets.iter().map(|(id, _)| *id).filter(|id| !in_home.contains_key(id)).unique();
        reader.load(elsewhere.k_largest(MOST_LOOKED_UP).map(Fact::Tweet).collect()).await?;
        let author =
            |id: &TweetId| in_home.get(id).copied().or_else(|| Some(reader.facts.tweet(*id)?.author));
        let answered = own.iter().filter_map(|entry| match entry.kind {
            EntryKind::ReplyTo(other) => Some((other, Interest::Reply)),
            _ => None,
        });
        let interests =
            in_tweets.iter().filter_map(|(id, interest)| Some((author(id)?, *interest))).chain(answered);
        let weights = ranking::totals(
            interests.filter(|(author, _)| *author != owner).map(|(author, it)| (author, it.weight())),
        );
        Ok(Self { weights, known: in_tweets.iter().map(|(id, _)| *id).collect(), seen: HashSet::new() })
    }

    pub fn affinity(&self, author: UserId) -> Affinity {
        self.weights.get(&author).copied().map(Affinity::of).unwrap_or_default()
    }

    /// Best liked first.
    pub fn authors(&self) -> impl Iterator<Item = UserId> {
        ranking::best_first(self.weights.clone())
    }

    pub fn has_seen(&self, content: TweetId) -> bool {
        self.seen.contains(&content)
    }

    pub fn has_met(&self, content: TweetId) -> bool {
        self.has_seen(content) || self.known.contains(&content)
    }
}
