//! A little of Discover for a few reads, to mix into a ranked home.

use flockline_model::visibility::Surface;
use flockline_model::{TweetId, UserId, ranking};
use flockline_store::{Result, popular};
use itertools::Itertools;

use super::leads::{self, Lead, Why};
use crate::read::Reader;
use crate::search::circle::Circle;

const LIKERS: usize = 10;
const LIKED_AUTHORS: usize = 3;

/// What the reader's home has told already.
pub(crate) struct Sampling<'a> {
    pub followed: Vec<UserId>,
    pub liked_authors: Vec<UserId>,
    pub is_known: &'a (dyn Fn(TweetId) -> bool + Sync),
    pub count: usize,
    /// Such a reader also gets the newest tweets of the most followed.
    pub is_newcomer: bool,
}

/// Hydrated and visible.
pub(crate) async fn sample_of_discover(
    owner: UserId,
    wanted: Sampling<'_>,
    reader: &mut Reader,
) -> Result<Vec<TweetId>> {
    let Sampling { followed, liked_authors, is_known, count, is_newcomer } = wanted;
    let (store, circle) = (&reader.store.clone(), &Circle::in_part(owner, followed, LIKERS));
    let liked_authors = liked_authors.into_iter().filter(|author| circle.is_new(*author)).take(LIKED_AUTHORS);
    let famous = async { if is_newcomer { popular::accounts(store).await } else { Ok(Vec::new()) } };
    let leads = tokio::try_join!(
        leads::liked_by_followed(store, circle),
        leads::by_authors(store, circle, liked_authors.collect(), Why::LikedAuthor, 1.0),
        leads::popular(store),
        async { leads::by_authors(store, circle, famous.await?, Why::Popular, 0.05).await },
    )?;
    let leads = <[Vec<Lead>; 4]>::from(leads).into_iter().flatten().filter(|lead| !is_known(lead.tweet));
    let best = ranking::best_first(ranking::totals(leads.map(|lead| (lead.tweet, lead.weight))));
    let mut ids = best.take(count).collect_vec();
    reader.hydrate_listed(&ids, &[]).await?;
    let is_new = |id: TweetId| reader.facts.tweet(id).is_some_and(|tweet| circle.is_new(tweet.author));
    ids.retain(|id| is_new(*id) && reader.judge(Surface::Unsolicited, *id).is_ok());
    Ok(ids)
}
