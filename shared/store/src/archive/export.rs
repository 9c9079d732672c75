use std::collections::HashMap;
use std::pin::pin;

use flockline_model::{Account, Edge, Stamp, Standing, Stored, TweetId, UserId, Window};
use futures::TryStreamExt;

use super::Record;
use crate::Consistency::Strong;
use crate::dynamo::{Item, Query, from_item, text};
use crate::notifications::fans;
use crate::{
    Result, Store, accounts, authored, communities, graph, likes, moderation, mutes, personal, rankings,
    tweets, votes,
};

const ROWS_PER_PAGE: usize = 500;

/// Hands over every record of one account, a page at a time.
pub async fn export<E: From<crate::Error>>(
    store: &Store,
    account: Account,
    write: &mut impl FnMut(Record) -> Result<(), E>,
) -> Result<(), E> {
    let id = account.id;
    write(Record::Account(account.without_derived()))?;
    let mut entries = authored::merged(store, &[id], Window::ALL, ROWS_PER_PAGE, Strong);
    while entries.rest().is_some() {
        let page = entries.take(ROWS_PER_PAGE, |_| true).await?.iter().map(|entry| entry.id).collect();
        for tweet in tweets::get_all(store, page).await?.into_iter().filter(|tweet| !tweet.deleted) {
            write(Record::Tweet(tweet.without_derived()))?;
        }
    }
    // What points at something that is gone is left out with it.
    for edges in graph::edges_from(store, id, Strong).await?.chunks(ROWS_PER_PAGE) {
        let others = accounts::get_all(store, edges.iter().map(|(other, _)| *other).collect()).await?;
        // Every field is named, so that a new one does not compile until it is exported or passed over.
        for &(to, edge) in edges {
            let Edge {
                following,
                requested,
                without_retweets,
                muting,
                blocking,
                unmuted: _,
                retweets_since: _,
                blocked_by: _,
                counted: _,
            } = edge;
            let is_live = others.iter().any(|other| other.id == to && other.standing != Standing::Erased);
            if is_live && following.or(requested).or(muting).or(blocking).is_some() {
                write(Record::Edge {
                    from: id,
                    to,
                    following,
                    muting,
                    blocking,
                    requested,
                    without_retweets,
                })?;
            }
        }
    }
    let mut pages = pin!(likes::rows_of(id).pages(store, ROWS_PER_PAGE));
    while let Some(rows) = pages.try_next().await? {
        live_likes(store, id, rows).await?.into_iter().try_for_each(&mut *write)?;
    }
    let mut pages = pin!(votes::rows_of(id).pages(store, ROWS_PER_PAGE));
    while let Some(rows) = pages.try_next().await? {
        live_votes(store, id, rows).await?.into_iter().try_for_each(&mut *write)?;
    }
    super::uploads::export(store, id, write).await?;
    for (author, fan) in fans::requests_by(store, id).await? {
        write(Record::Notifying { author, fan })?;
    }
    super::subscriptions::export(store, id, write).await?;
    let words = mutes::words::list(store, id).await?.words;
    if !words.is_empty() {
        write(Record::MutedWords { account: id, words })?;
    }
    for root in mutes::conversations::list(store, id, TweetId::MAX, usize::MAX).await? {
        write(Record::MutedConversation { account: id, root })?;
    }
    for (table, partition) in personal::partitions(id) {
        let mut pages = pin!(Query::partition(table, partition, Strong).pages(store, ROWS_PER_PAGE));
        while let Some(rows) = pages.try_next().await? {
            rows.into_iter().try_for_each(|item| write(Record::Row { account: id, item: item.into() }))?;
        }
    }
    Ok(())
}

/// Hands over what belongs to no one account: the communities, the rankings, and the reports and the moderators' log, which name who
/// reported whom.
pub async fn export_common<E: From<crate::Error>>(
    store: &Store,
    write: &mut impl FnMut(Record) -> Result<(), E>,
) -> Result<(), E> {
    let mut all = pin!(communities::all(store));
    while let Some(community) = all.try_next().await? {
        write(Record::Community(community.without_derived()))?;
    }
    rankings::all(store).await?.into_iter().map(Record::Ranking).try_for_each(&mut *write)?;
    let mut rows = pin!(moderation::rows(store));
    while let Some(item) = rows.try_next().await? {
        write(Record::Moderation { item: item.into() })?;
    }
    Ok(())
}

async fn live_likes(store: &Store, account: UserId, rows: Vec<Item>) -> Result<Vec<Record>> {
    let mut liked = HashMap::<TweetId, Stamp>::new();
    for row in rows {
        let (tweet, is_listing) = (likes::tweet_in(&row)?, likes::is_listing(&row));
        let likes::Like { liked: at, counted: _ } = from_item(row)?;
        liked.extend(at.filter(|_| !is_listing).map(|at| (tweet, at)));
    }
    let live = tweets::get_all(store, liked.keys().copied().collect())
        .await?
        .into_iter()
        .filter(|tweet| !tweet.deleted);
    Ok(live.map(|tweet| Record::Like { account, tweet: tweet.id, at: liked[&tweet.id] }).collect())
}

async fn live_votes(store: &Store, account: UserId, rows: Vec<Item>) -> Result<Vec<Record>> {
    let vote = |row: Item| Ok((text(&row, "sk")?.parse()?, from_item::<votes::Vote>(row)?.position));
    let cast: Vec<(TweetId, u8)> = rows.into_iter().map(vote).collect::<Result<_>>()?;
    let live = tweets::undeleted(store, cast.iter().map(|(tweet, _)| *tweet).collect()).await?;
    let cast = cast.into_iter().filter(|(tweet, _)| live.contains(tweet));
    Ok(cast.map(|(tweet, position)| Record::Vote { account, tweet, position }).collect())
}
