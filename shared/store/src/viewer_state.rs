//! What an account has done with the tweets of a page. Its likes, retweets and bookmarks lie under its own keys
//! in order of tweet, and a page's tweets are mostly close in time, so one short query of each partition tells.

use std::collections::HashMap;

use flockline_model::{TweetId, UserId, ViewerState};
use itertools::Itertools;

use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, from_item, text};
use crate::{Result, Store, bookmarks, likes, retweets, votes};

/// They come within one read unit.
const ROWS_PER_QUERY: usize = 45;
const MOST_QUERIES: usize = 2;

/// Read strongly.
pub async fn of(store: &Store, viewer: UserId, tweets: &[TweetId]) -> Result<HashMap<TweetId, ViewerState>> {
    let keys = |key: fn(UserId, TweetId) -> Key| tweets.iter().map(|tweet| key(viewer, *tweet)).collect();
    let (mut rows, bookmarks) =
        tokio::try_join!(rows_among(store, keys(likes::key)), rows_among(store, keys(bookmarks::key)))?;
    let state = |tweet: &TweetId| {
        let row = rows.remove(&likes::key(viewer, *tweet)).unwrap_or_default();
        let (retweeted, bookmarked) =
            (retweets::is_claimed_in(&row), bookmarks.contains_key(&bookmarks::key(viewer, *tweet)));
        Ok((
            *tweet,
            ViewerState {
                liked: from_item::<likes::Like>(row)?.liked.is_some(),
                retweeted,
                bookmarked,
                voted: None,
            },
        ))
    };
    tweets.iter().unique().map(state).collect()
}

/// The position that the viewer chose in each of these polls that they have voted in. Read strongly.
pub async fn votes(store: &Store, viewer: UserId, polls: &[TweetId]) -> Result<HashMap<TweetId, u8>> {
    let mut rows = rows_among(store, polls.iter().map(|poll| votes::key(viewer, *poll)).collect()).await?;
    let voted = polls.iter().filter_map(|poll| Some((*poll, rows.remove(&votes::key(viewer, *poll))?)));
    voted.map(|(poll, row)| Ok((poll, from_item::<votes::Vote>(row)?.position))).collect()
}

/// `keys` are of one partition. Those that many other rows keep apart are read one by one.
async fn rows_among(store: &Store, mut keys: Vec<Key>) -> Result<HashMap<Key, Item>> {
    keys.sort_unstable();
    keys.dedup();
    let mut rows = HashMap::new();
    for _ in 0..MOST_QUERIES {
        let [lowest, .., highest] = &keys[..] else { break };
        let query = Query::partition(lowest.table, &lowest.pk, Strong)
            .between(lowest.sk.clone()..=highest.sk.clone());
        let page = query.page(store, ROWS_PER_QUERY, None).await?;
        for row in page.items {
            rows.insert(Key::of(lowest.table, &row)?, row);
        }
        let reached = page.resume.as_ref().map(|key| text(key, "sk")).transpose()?;
        keys.retain(|key| reached.is_some_and(|reached| *key.sk <= *reached) && !rows.contains_key(key));
    }
    rows.extend(store.get_all(keys, Strong).await?);
    Ok(rows)
}
