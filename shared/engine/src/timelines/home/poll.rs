use std::collections::BTreeSet;

use flockline_model::timeline::{Arrivals, TimelineId, Watermark};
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
pub async fn poll(
    actor: &Actor<ReadHome>,
    id: TimelineId,
    sync_token: String,
    request: TimelineRequest,
) -> Result<HomePage> {
    actor.fit(request, |request| read(actor, id, sync_token.clone(), request)).await
}

async fn read(
    actor: &Actor<ReadHome>,
    id: TimelineId,
    sync_token: String,
    request: TimelineRequest,
) -> Result<HomePage> {
    let reader = &mut actor.strong_reader();
    if request.page.token.is_some() || request.window != Window::ALL {
        return Err(Refusal::SyncTokenWithBounds(sync_token));
    }
    let Ok(since) = Watermark::decode(id, &sync_token) else {
        return Err(Refusal::ForeignSyncToken(sync_token));
    };
    let unhidden_by_viewer = match page::admit(actor, id, reader).await? {
        Ok(unhidden) => unhidden,
        Err(unavailable) => return Ok(unavailable.into()),
    };
    let Some(mut arrivals) = home::arrivals(&actor.store, id, &since, Eventual).await? else {
        // The timeline has been rebuilt, so the token's positions mean nothing. The first page is the best answer.
        return Ok(HomePage { gap: true, ..page::read((id, unhidden_by_viewer), request, reader).await? });
    };
    arrivals.unhidden_by_viewer = unhidden_by_viewer;
    let mut tweets = take(id, &mut arrivals, request.page.limit, &request.exclude, reader).await?;
    if let Some(owner) = id.reader().filter(|_| request.exclude.keeps_any_parent()) {
        parents::add_to_poll(&mut tweets, request.page.limit.max(FEWEST_PARENTS), owner, &since, reader)
            .await?;
    }
    let watermark = arrivals.watermark();
    Ok(HomePage {
        tweets: reader.show_tweets(&tweets, request.page.expansions).await?,
        sync_token: Some(watermark.encode(id)?),
        gap: arrivals.gap || since.misses_arrivals_before(&watermark),
        more: !arrivals.is_empty(),
    })
}

/// Up to `limit` visible arrivals, newest first. It never takes more than it can return.
async fn take(
    id: TimelineId,
    arrivals: &mut Arrivals,
    limit: usize,
    exclude: &Exclude,
    reader: &mut Reader,
) -> Result<Vec<TweetId>> {
    let (mut shown, surface, outlook) = (BTreeSet::new(), id.into(), std::mem::take(&mut arrivals.outlook));
    if id.reader().is_some() && !arrivals.is_empty() {
        reader.adopt(&outlook);
        reader.heed_words_of(outlook.muted_words).await?;
    }
    for _ in 0..MOST_ROUNDS {
        let wanted =
            arrivals.by_ref().filter(|entry| exclude.keeps(entry) && !reader.rules_out(surface, entry));
        let batch: Vec<_> = wanted.take(limit - shown.len()).collect();
        if batch.is_empty() {
            break;
        }
        reader.vouch_for(id, outlook.ties.as_ref(), batch.iter());
        shown.extend(reader.visible(surface, &batch).await?);
        if reader.store.is_running_low() {
            break;
        }
    }
    shown.retain(|id| reader.facts.tweet(*id).is_some_and(|tweet| exclude.admits(tweet)));
    let content = |id: &TweetId| reader.facts.tweet(*id).map(|tweet| tweet.content_id());
    Ok(shown.into_iter().rev().unique_by(content).collect())
}
