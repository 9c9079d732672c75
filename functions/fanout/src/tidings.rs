//! What followers learn other than by a delivery: their sockets of an edit, and their edges of a rename.

use flockline_model::timeline::TimelineId::Home;
use flockline_model::{Account, FollowerShard, Job, Tidings, TweetId, TweetRef, UserId};
use flockline_store::people::{self, Card};
use flockline_store::sockets::listeners::Presence;
use flockline_store::{Result, Store, accounts, followers, queues, timelines};
use itertools::Itertools;

use crate::Pace;
use crate::broadcast::{self, News};

pub async fn of_edit(store: &Store, tweet: TweetRef) -> Result<()> {
    if !Presence::Homes.is_present(store).await? {
        return Ok(());
    }
    let Some(author) = accounts::get_unerased(store, tweet.author).await? else { return Ok(()) };
    tell_sockets(store, tweet.id, &[author.id]).await?;
    if author.reach.has_feed() {
        broadcast::to_all(store, author.id, News { edited: Some(tweet.id), ..News::default() }).await?;
    }
    to_all(store, &author, Tidings::Edit(tweet.id)).await
}

pub async fn of_rename(store: &Store, account: UserId) -> Result<()> {
    let Some(account) = accounts::get_unerased(store, account).await? else { return Ok(()) };
    to_all(store, &account, Tidings::NewNames).await
}

async fn to_all(store: &Store, author: &Account, tidings: Tidings) -> Result<()> {
    if !author.reach.fans_out() {
        return Ok(());
    }
    let most = store.settings.shard_size;
    let few = followers::of(store, author.id, FollowerShard::WHOLE, most + 1).await?;
    if few.len() <= most {
        return tell(store, author.id, &few, tidings, Pace::Full).await;
    }
    let shards = FollowerShard::split(author.counts.followers.max(2 * most as u64), most as u64);
    queues::send(store, &shards.map(|shard| Job::Tell { author: author.id, shard, tidings }).collect_vec())
        .await
}

pub async fn to_shard(store: &Store, author: UserId, shard: FollowerShard, tidings: Tidings) -> Result<()> {
    tell(store, author, &followers::of(store, author, shard, usize::MAX).await?, tidings, Pace::bulk()).await
}

async fn tell(
    store: &Store,
    author: UserId,
    followers: &[UserId],
    tidings: Tidings,
    pace: Pace,
) -> Result<()> {
    match tidings {
        Tidings::Edit(tweet) => tell_sockets(store, tweet, followers).await,
        Tidings::NewNames => hand_cards(store, author, followers, pace).await,
    }
}

async fn tell_sockets(store: &Store, tweet: TweetId, readers: &[UserId]) -> Result<()> {
    let sockets = timelines::sockets(store, &readers.iter().copied().map(Home).collect_vec()).await?;
    queues::send(store, &broadcast::revisions(tweet, &sockets)).await
}

/// A job for a later rename may be writing at the same time, so the last to write looks again.
pub async fn hand_cards(store: &Store, account: UserId, followers: &[UserId], pace: Pace) -> Result<()> {
    let mut handed = None;
    while let Some(card) = accounts::get_unerased(store, account).await?.as_ref().map(Card::of)
        && handed.as_ref() != Some(&card.names)
    {
        pace.run(followers.iter().map(|follower| people::hand_card(store, *follower, &card)).collect(), 0)
            .await?;
        handed = Some(card.names);
    }
    Ok(())
}
