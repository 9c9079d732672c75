//! What subscribers learn other than by a delivery: their sockets of an edit, and followers' edges of a rename.

use flockline_model::timeline::TimelineId;
use flockline_model::{FollowerShard, Job, Source, Tidings, TweetId, TweetRef, UserId};
use flockline_store::people::{self, Card};
use flockline_store::sockets::listeners::Presence;
use flockline_store::sources::{self, Audience};
use flockline_store::{Result, Store, accounts, followers, queues, timelines, tweets};
use itertools::Itertools;

use crate::Pace;
use crate::broadcast::{self, News};
use crate::plan::has_feed;
use crate::subscribers::Subscribers;

pub async fn of_edit(store: &Store, tweet: TweetRef) -> Result<()> {
    if !Presence::Homes.is_present(store).await? {
        return Ok(());
    }
    let Some(author) = accounts::get_unerased(store, tweet.author).await? else { return Ok(()) };
    tell_sockets(store, tweet.id, &[author.id.into()]).await?;
    tell_of_edit(store, (&author).into(), tweet.id).await?;
    let community = tweets::get(store, tweet.id).await?.and_then(|tweet| tweet.community);
    of_edit_in(store, community.map(Source::Community), tweet.id).await
}

/// For its sources other than its author.
pub async fn of_edit_in(
    store: &Store,
    others: impl IntoIterator<Item = Source>,
    tweet: TweetId,
) -> Result<()> {
    for source in Vec::from_iter(others) {
        tell_of_edit(store, sources::audience(store, source).await?, tweet).await?;
    }
    Ok(())
}

async fn tell_of_edit(store: &Store, audience: Audience, tweet: TweetId) -> Result<()> {
    if has_feed(audience) {
        broadcast::to_all(store, audience.source, News { edited: Some(tweet), ..News::default() }).await?;
    }
    to_all(store, audience, Tidings::Edit(tweet)).await
}

pub async fn of_rename(store: &Store, account: UserId) -> Result<()> {
    let Some(account) = accounts::get_unerased(store, account).await? else { return Ok(()) };
    to_all(store, (&account).into(), Tidings::NewNames).await
}

async fn to_all(store: &Store, audience: Audience, tidings: Tidings) -> Result<()> {
    let Audience { source, reach, .. } = audience;
    if !reach.fans_out() {
        return Ok(());
    }
    match Subscribers::of(store, audience, |most| {
        followers::subscribers(store, source, FollowerShard::WHOLE, most)
    })
    .await?
    {
        Subscribers::Few(few) => tell(store, source, &few, tidings, Pace::Full).await,
        Subscribers::Many(shards) => {
            queues::send(
                store,
                &shards.into_iter().map(|shard| Job::Tell { source, shard, tidings }).collect_vec(),
            )
            .await
        }
    }
}

pub async fn to_shard(store: &Store, source: Source, shard: FollowerShard, tidings: Tidings) -> Result<()> {
    tell(
        store,
        source,
        &followers::subscribers(store, source, shard, usize::MAX).await?,
        tidings,
        Pace::bulk(),
    )
    .await
}

async fn tell(
    store: &Store,
    source: Source,
    subscribers: &[TimelineId],
    tidings: Tidings,
    pace: Pace,
) -> Result<()> {
    match (tidings, source.author()) {
        (Tidings::Edit(tweet), _) => tell_sockets(store, tweet, subscribers).await,
        (Tidings::NewNames, Some(account)) => {
            hand_cards(store, account, &subscribers.iter().filter_map(|it| it.reader()).collect_vec(), pace)
                .await
        }
        (Tidings::NewNames, None) => Ok(()),
    }
}

async fn tell_sockets(store: &Store, tweet: TweetId, subscribers: &[TimelineId]) -> Result<()> {
    let sockets = timelines::sockets(store, subscribers).await?.into_iter().unique().collect_vec();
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
