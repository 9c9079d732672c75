use std::collections::BTreeSet;

use flockline_model::timeline::{Arrivals, Watermark};
use flockline_model::visibility::Surface::Home;
use flockline_model::{TweetId, Window};
use flockline_store::Consistency::Eventual;
use flockline_store::home;
use itertools::Itertools;

use super::page::{self, HomePage};
use super::parents;
use crate::read::{Exclude, Reader};
use crate::timelines::TimelineRequest;
use crate::use_case::ReadHome;
use crate::{Actor, Refusal, Result};

/// After this many batches a poll returns what it has, and says that there is more.
const MOST_ROUNDS: usize = 20;
/// However short a poll, it has room for this many parents.
const FEWEST_PARENTS: usize = 10;

/// What has been delivered since `sync_token`, whatever its id.
pub async fn poll(actor: &Actor<ReadHome>, sync_token: String, request: TimelineRequest) -> Result<HomePage> {
    actor.fit(request, |request| read(actor, sync_token.clone(), request)).await
}

async fn read(actor: &Actor<ReadHome>, sync_token: String, request: TimelineRequest) -> Result<HomePage> {
    let (owner, reader) = (actor.account()?, &mut actor.strong_reader());
    if request.page.token.is_some() || request.window != Window::ALL {
        return Err(Refusal::SyncTokenWithBounds(sync_token));
    }
    let Ok(since) = Watermark::decode(owner, &sync_token) else {
        return Err(Refusal::ForeignSyncToken(sync_token));
    };
    let Some(mut arrivals) = home::arrivals(&actor.store, owner, &since, Eventual).await? else {
        // The timeline has been rebuilt, so the token's positions mean nothing. The first page is the best answer.
        return Ok(HomePage { gap: true, ..page::read(owner, request, reader).await? });
    };
    let mut tweets = take(&mut arrivals, request.page.limit, &request.exclude, reader).await?;
    if request.exclude.keeps_any_parent() {
        parents::add_to_poll(&mut tweets, request.page.limit.max(FEWEST_PARENTS), owner, &since, reader)
            .await?;
    }
    let watermark = arrivals.watermark();
    Ok(HomePage {
        tweets: reader.show_tweets(&tweets, request.page.expansions).await?,
        sync_token: watermark.encode(owner)?,
        gap: arrivals.gap || since.misses_arrivals_before(&watermark),
        more: !arrivals.is_empty(),
    })
}

/// Up to `limit` visible arrivals, newest first. It never takes more than it can return.
async fn take(
    arrivals: &mut Arrivals,
    limit: usize,
    exclude: &Exclude,
    reader: &mut Reader,
) -> Result<Vec<TweetId>> {
    let mut shown = BTreeSet::new();
    reader.adopt(arrivals.ties.take());
    if !arrivals.is_empty() {
        reader.heed_words_of(arrivals.muted_words).await?;
    }
    for _ in 0..MOST_ROUNDS {
        let wanted = arrivals.by_ref().filter(|entry| exclude.keeps(entry) && !reader.rules_out(Home, entry));
        let batch: Vec<_> = wanted.take(limit - shown.len()).collect();
        if batch.is_empty() {
            break;
        }
        reader.note_delivered(batch.iter().map(|entry| entry.author));
        shown.extend(reader.visible(Home, &batch).await?);
        if reader.store.is_running_low() {
            break;
        }
    }
    shown.retain(|id| reader.facts.tweet(*id).is_some_and(|tweet| exclude.admits(tweet)));
    let content = |id: &TweetId| reader.facts.tweet(*id).map(|tweet| tweet.content_id());
    Ok(shown.into_iter().rev().unique_by(content).collect())
}
