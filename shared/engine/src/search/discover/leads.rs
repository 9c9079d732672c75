//! Where Discover looks. Every source reads a bounded amount, whatever the reader's history.

use std::collections::{HashMap, HashSet};

use flockline_model::{Entry, EntryKind, Fact, Stamp, Tweet, TweetId, UserId, Window, ranking};
use flockline_store::Consistency::Eventual;
use flockline_store::{Result, Store, authored, clicks, index, likes, map, popular};
use flockline_text::{Plan, topics};
use serde::{Deserialize, Serialize};

use crate::read::Reader;
use crate::search::circle::{Circle, most_followed};
use crate::search::{QUERIES_AT_ONCE, WEEK};

/// The reader's latest likes, and latest clicks, that count.
const SIGNALS: usize = 25;
const CLICK_WEIGHT: f64 = 0.5;
const TOPICS: usize = 6;
const TWEETS_PER_TOPIC: usize = 12;
const AUTHORS: usize = 10;
const TWEETS_PER_AUTHOR: usize = 3;
const LIKERS: usize = 20;
const LIKES_EACH: usize = 5;
/// A label goes into the page token.
const LONGEST_LABEL: usize = 40;

/// Why a tweet was picked. Page tokens hold it, so a new variant goes last.
#[derive(Clone, Serialize, Deserialize)]
pub enum Why {
    LikedByFollowed(UserId),
    Topic(String),
    LikedAuthor,
    NearYourFollows,
    Popular,
}

/// One reason to show one tweet. A tweet's leads add up.
pub struct Lead {
    pub tweet: TweetId,
    pub why: Why,
    pub weight: f64,
}

pub async fn gather(circle: &Circle, reader: &mut Reader) -> Result<Vec<Lead>> {
    let store = reader.store.clone();
    let (liked, clicked) = tokio::try_join!(
        likes::by_account(&store, circle.owner, Stamp::MAX, SIGNALS),
        clicks::latest(&store, circle.owner, SIGNALS)
    )?;
    let signals =
        liked.into_iter().map(|(_, id)| (id, 1.0)).chain(clicked.into_iter().map(|id| (id, CLICK_WEIGHT)));
    let signals = ranking::totals(signals);
    reader.load(signals.keys().copied().map(Fact::Tweet).collect()).await?;
    let famous = most_followed(reader).await?;

    // A topic's label would quote a tweet that the reader has lost sight of.
    let readable = reader.without_private(signals.keys().copied().collect()).await?;
    let tweets = readable.iter().filter_map(|id| Some((reader.facts.tweet(*id)?, *signals.get(id)?)));
    let interests: Vec<_> = tweets.filter(|(tweet, _)| !tweet.deleted).collect();
    let liked_authors =
        ranking::best_first(ranking::totals(interests.iter().map(|(tweet, weight)| (tweet.author, *weight))));
    let leads = tokio::try_join!(
        by_topic(&store, circle, &interests),
        liked_by_followed(&store, circle),
        by_authors(&store, circle, liked_authors.collect(), Why::LikedAuthor, 1.0),
        async { by_authors(&store, circle, circle.near(&store).await?, Why::NearYourFollows, 0.5).await },
        by_authors(&store, circle, famous, Why::Popular, 0.05),
        popular(&store),
    )?;
    let seen: HashSet<_> = signals.into_keys().collect();
    Ok(<[Vec<Lead>; 6]>::from(leads)
        .into_iter()
        .flatten()
        .filter(|lead| !seen.contains(&lead.tweet))
        .collect())
}

async fn by_topic(store: &Store, circle: &Circle, interests: &[(&Tweet, f64)]) -> Result<Vec<Lead>> {
    let (mut labels, mut weights) = (HashMap::new(), Vec::new());
    for (tweet, weight) in interests {
        for topic in topics(tweet).into_iter().filter(|topic| topic.label.len() <= LONGEST_LABEL) {
            weights.push((topic.term.clone(), topic.weight * weight));
            labels.insert(topic.term, topic.label);
        }
    }
    let weights = ranking::totals(weights);
    let strongest = weights.values().copied().fold(f64::MIN_POSITIVE, f64::max);
    let searches = ranking::best_first(weights.clone()).take(TOPICS).map(|term| {
        let (why, weight) = (Why::Topic(labels[&term].clone()), 1.5 * weights[&term] / strongest);
        async move {
            let window = Window::ALL.at_least(TweetId::first_at(store.now() - WEEK));
            let mut postings = index::candidates(store, &Plan::of(term), window).await?.with_budget(0);
            // The first pages are paid for, so look through them for what the ranking will not drop.
            let unseen =
                postings.take(usize::MAX, |entry| stands_alone(entry) && circle.is_new(entry.author)).await?;
            let varied = ranking::at_most_two_each(unseen, |entry| entry.author).take(TWEETS_PER_TOPIC);
            Ok(leads(varied.collect(), &why, weight))
        }
    });
    Ok(map(QUERIES_AT_ONCE, searches).await?.into_iter().flatten().collect())
}

pub async fn popular(store: &Store) -> Result<Vec<Lead>> {
    Ok(popular::tweets(store)
        .await?
        .into_iter()
        .map(|tweet| Lead { tweet, why: Why::Popular, weight: 0.1 })
        .collect())
}

pub async fn liked_by_followed(store: &Store, circle: &Circle) -> Result<Vec<Lead>> {
    let recent = Stamp::first_at(store.now() - WEEK);
    let listings = circle.followed.iter().take(LIKERS).map(|liker| async move {
        let likes = likes::by_account(store, *liker, Stamp::MAX, LIKES_EACH)
            .await?
            .into_iter()
            .filter(|(at, _)| *at >= recent);
        Ok(likes
            .map(|(_, tweet)| Lead { tweet, why: Why::LikedByFollowed(*liker), weight: 1.2 })
            .collect::<Vec<_>>())
    });
    Ok(map(QUERIES_AT_ONCE, listings).await?.into_iter().flatten().collect())
}

pub async fn by_authors(
    store: &Store,
    circle: &Circle,
    authors: Vec<UserId>,
    why: Why,
    weight: f64,
) -> Result<Vec<Lead>> {
    let timelines =
        authors.into_iter().filter(|author| circle.is_new(*author)).take(AUTHORS).map(|author| async move {
            let mut tweets = authored::merged(store, &[author], Window::ALL, 5 * TWEETS_PER_AUTHOR, Eventual)
                .with_budget(0);
            tweets.take(TWEETS_PER_AUTHOR, stands_alone).await
        });
    Ok(leads(map(QUERIES_AT_ONCE, timelines).await?.concat(), &why, weight))
}

fn stands_alone(entry: &Entry) -> bool {
    entry.kind == EntryKind::Plain
}

fn leads(entries: Vec<Entry>, why: &Why, weight: f64) -> Vec<Lead> {
    entries.into_iter().map(|entry| Lead { tweet: entry.id, why: why.clone(), weight }).collect()
}
