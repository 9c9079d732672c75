use flockline_model::{TweetId, UserId};
use flockline_store::{marks, timelines};

use super::mending;
use super::place::Place;
use super::source::Home;
use crate::read::{Found, Page, Reader, ShownTweet};
use crate::timelines::TimelineRequest;
use crate::use_case::ReadHome;
use crate::{Actor, Result};

pub struct HomePage {
    pub tweets: Found<ShownTweet>,
    /// A poll with it gives what has been delivered since.
    pub sync_token: String,
    /// Some of what was delivered since the last sync token is no longer cached.
    pub gap: bool,
    /// A poll has left some for the next.
    pub more: bool,
}

pub async fn page(actor: &Actor<ReadHome>, request: TimelineRequest) -> Result<HomePage> {
    actor.fit(request, async |request| read(actor.account()?, request, &mut actor.reader()).await).await
}

pub(super) async fn read(owner: UserId, request: TimelineRequest, reader: &mut Reader) -> Result<HomePage> {
    let TimelineRequest { page, window, exclude } = request;
    let place = Place::of(&page, owner)?;
    let is_first = place.is_none() && window.newest == TweetId::MAX;
    let mut home = Home::open(owner, place, window, exclude, reader).await?;
    let sync_token = home.place.cursor.first_page.encode(owner)?;
    let (tweets, next_token) = if home.timeline.is_finished() {
        let Page { tweets, rest } = Page::fill(&mut home, page.limit, reader).await?;
        if is_first {
            mend(&home, &tweets, rest, reader).await;
        }
        let mut place = home.place;
        let retweets = tweets.iter().filter_map(|id| reader.facts.tweet(*id)?.retweet_of);
        retweets.for_each(|original| place.shown.add_retweet_of(original.id));
        (tweets, rest.map(|rest| place.into_token(rest, owner)).transpose()?)
    } else {
        // The next request goes on with the rebuild.
        let again = page.token.map_or_else(|| Place::token_of_the_start(owner), Ok)?;
        (Vec::new(), Some(again))
    };
    let tweets = reader.show_tweets(&tweets, page.expansions).await?.paged(next_token);
    if reader.facts.ties.is_none()
        && let Err(error) = marks::fill_in_ties(&reader.store, owner, Vec::new()).await
    {
        tracing::warn!(%error, "a reader's ties are left to be filled in later");
    }
    Ok(HomePage { tweets, sync_token, gap: false, more: false })
}

/// The page is right whether this succeeds or not.
async fn mend(home: &Home, shown: &[TweetId], rest: Option<TweetId>, reader: &Reader) {
    let Home { owner, timeline, exclude, store, .. } = home;
    let was_dear = home.below_floor.is_some() || home.selected.len() >= shown.len() + mending::MANY_HIDDEN;
    let rest = rest.unwrap_or(home.window.oldest).max(home.view.floor);
    if was_dear
        && let Some(loud) = mending::loud_authors(*owner, timeline, exclude, shown, rest, &reader.facts)
        && let Err(error) = timelines::mend(store, *owner, &timeline.build, &loud).await
    {
        tracing::warn!(%error, "a home is left to be mended later");
    }
}
