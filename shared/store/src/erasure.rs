//! Removes an erased account's data. Counted things are undone the ordinary way, so that counters stay exact.

use flockline_model::timeline::TimelineId;
use flockline_model::{Edge, FollowerShard, Source, TallyJob, TweetId, UserId, Window};

use crate::Consistency::Strong;
use crate::dynamo::{Key, Query, Table};
use crate::{
    Result, Store, authored, communities, each, graph, hashtags, likes, marks, moderation, mutes,
    notifications, personal, popular, requests, subscriptions, tally, timelines, tweets, uploads, user_lists,
    votes,
};

const ITEMS_PER_STEP: usize = 50;
const WRITES_AT_ONCE: usize = 8;

/// Removes a little. False if there was nothing left.
pub async fn step(store: &Store, account: UserId) -> Result<bool> {
    Ok(own_tweets(store, account).await?
        || user_lists::erasure_step(store, account).await?
        || followers(store, account).await?
        || requesters(store, account).await?
        || own_edges(store, account).await?
        || own_subscriptions(store, account).await?
        || own_likes(store, account).await?
        || own_votes(store, account).await?
        || uploads::erasure_step(store, account).await?
        || moderation::erasure::cases_against(store, account).await?
        || moderation::erasure::reports_by(store, account).await?
        || other_rows(store, account).await?
        || popular::forget_account(store, account).await?)
}

async fn own_tweets(store: &Store, account: UserId) -> Result<bool> {
    let entries = authored::merged(store, &[account], Window::ALL, ITEMS_PER_STEP, Strong)
        .take(ITEMS_PER_STEP, |_| true)
        .await?;
    let found = tweets::get_all(store, entries.iter().map(|entry| entry.id).collect()).await?;
    each(WRITES_AT_ONCE, found.iter().map(|tweet| tweets::delete(store, tweet))).await?;
    Ok(!found.is_empty())
}

/// The followers' edges stay, with nothing in them, unless they hold the follower's own mute or block.
async fn followers(store: &Store, account: UserId) -> Result<bool> {
    let followers = crate::followers::of(store, account, FollowerShard::WHOLE, ITEMS_PER_STEP).await?;
    each(WRITES_AT_ONCE, followers.iter().map(|follower| graph::unfollow(store, *follower, account))).await?;
    Ok(!followers.is_empty())
}

async fn requesters(store: &Store, account: UserId) -> Result<bool> {
    let waiting = requests::waiting(store, account, UserId::MAX, ITEMS_PER_STEP).await?;
    each(WRITES_AT_ONCE, waiting.iter().map(|it| graph::unfollow(store, it.requester, account))).await?;
    Ok(!waiting.is_empty())
}

async fn own_edges(store: &Store, account: UserId) -> Result<bool> {
    let edges = graph::first_edges(store, account, ITEMS_PER_STEP, Strong).await?;
    let undo = edges.iter().map(|(other, edge)| async move {
        match edge {
            Edge { following: Some(_), .. } | Edge { requested: Some(_), .. } => {
                graph::unfollow(store, account, *other).await
            }
            Edge { blocking: Some(_), .. } => {
                graph::unblocking(account, *other).commit(store).await.map(drop)
            }
            _ => Ok(()),
        }
    });
    each(WRITES_AT_ONCE, undo).await?;
    let jobs: Vec<_> = edges
        .iter()
        .map(|(other, _)| TallyJob::FollowChanged { follower: account, followee: *other })
        .collect();
    remove_once_uncounted(
        store,
        &jobs,
        Table::Graph,
        edges.iter().map(|(other, _)| graph::edge_key(account, *other)).collect(),
    )
    .await
}

async fn own_subscriptions(store: &Store, account: UserId) -> Result<bool> {
    let rows = subscriptions::rows(store, account.into(), (None, ITEMS_PER_STEP), Strong).await?;
    for (source, _) in &rows {
        match *source {
            Source::Community(id) => communities::members::clear(store, id, account).await?,
            Source::Tag(tag) => hashtags::unfollow(store, account, tag).await?,
            Source::Author(_) => {}
        }
    }
    Ok(!rows.is_empty())
}

async fn own_likes(store: &Store, account: UserId) -> Result<bool> {
    let rows = likes::rows_of(account).take(store, ITEMS_PER_STEP).await?;
    let mut liked: Vec<TweetId> = rows.iter().map(likes::tweet_in).collect::<Result<_>>()?;
    liked.dedup();
    each(WRITES_AT_ONCE, liked.iter().map(|tweet| likes::unlike(store, account, *tweet))).await?;
    let jobs: Vec<_> = liked.iter().map(|tweet| TallyJob::LikeChanged { account, tweet: *tweet }).collect();
    remove_once_uncounted(
        store,
        &jobs,
        Table::Likes,
        liked.iter().map(|tweet| likes::key(account, *tweet)).collect(),
    )
    .await
}

async fn own_votes(store: &Store, account: UserId) -> Result<bool> {
    let rows = votes::rows_of(account).take(store, ITEMS_PER_STEP).await?;
    let keys: Vec<_> = rows.iter().map(|row| Key::of(Table::Likes, row)).collect::<Result<_>>()?;
    let polls: Vec<_> = keys.iter().filter_map(votes::named_by).map(|(_, tweet)| tweet).collect();
    each(WRITES_AT_ONCE, polls.iter().map(|tweet| votes::withdraw(store, account, *tweet))).await?;
    let jobs: Vec<_> = polls.iter().map(|tweet| TallyJob::VoteChanged { account, tweet: *tweet }).collect();
    remove_once_uncounted(store, &jobs, Table::Likes, keys).await
}

/// A row must outlive its `counted` flag, so the counting cannot be left to the queue.
async fn remove_once_uncounted(
    store: &Store,
    jobs: &[TallyJob],
    table: Table,
    keys: Vec<Key>,
) -> Result<bool> {
    tally::recount(store, jobs).await?;
    store.delete_all(table, keys).await?;
    Ok(!jobs.is_empty())
}

async fn other_rows(store: &Store, account: UserId) -> Result<bool> {
    notifications::erase(store, account).await?;
    let caches = [TimelineId::Home(account), TimelineId::Feed(account)]
        .map(|id| (Table::Timelines, timelines::partition(id)));
    let in_graph = [marks::partition(account), mutes::partition(account)].map(|it| (Table::Graph, it));
    let of_lists = [
        (Table::Accounts, user_lists::partition(account)),
        (Table::Timelines, timelines::partition_of_active_lists(account)),
    ];
    empty_some(store, personal::partitions(account).into_iter().chain(caches).chain(in_graph).chain(of_lists))
        .await
}

/// Removes some rows of the first of these partitions that has any. False if none has.
pub(crate) async fn empty_some(
    store: &Store,
    partitions: impl IntoIterator<Item = (Table, String)>,
) -> Result<bool> {
    for (table, partition) in Vec::from_iter(partitions) {
        let rows = Query::partition(table, partition, Strong).take(store, 10 * ITEMS_PER_STEP).await?;
        if !rows.is_empty() {
            store
                .delete_all(table, rows.iter().map(|row| Key::of(table, row)).collect::<Result<_>>()?)
                .await?;
            return Ok(true);
        }
    }
    Ok(false)
}
