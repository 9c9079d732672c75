use flockline_model::timeline::TimelineId;
use flockline_model::{Stamp, TweetId};
use flockline_store::{marks, timelines};

use super::mending;
use super::place::Place;
use super::source::Home;
use crate::read::{Found, Page, Reader, ShownTweet, Unavailable};
use crate::timelines::TimelineRequest;
use crate::use_case::ReadHome;
use crate::{Actor, Result};

pub struct HomePage {
    pub tweets: Found<ShownTweet>,
    /// A poll with it gives what has been delivered since. There is none for a timeline that is unavailable.
    pub sync_token: Option<String>,
    /// Some of what was delivered since the last sync token is no longer cached.
    pub gap: bool,
    /// A poll has left some for the next.
    pub more: bool,
}

impl From<Unavailable> for HomePage {
    fn from(unavailable: Unavailable) -> Self {
        Self { tweets: unavailable.into(), sync_token: None, gap: false, more: false }
    }
}

/// Of the actor's home, a list or a community.
pub async fn page(actor: &Actor<ReadHome>, id: TimelineId, request: TimelineRequest) -> Result<HomePage> {
    let read = async |request| {
        let reader = &mut actor.reader();
        match admit(actor, id, reader).await? {
            Ok(unhidden_by_viewer) => read((id, unhidden_by_viewer), request, reader).await,
            Err(unavailable) => Ok(unavailable.into()),
        }
    };
    actor.fit(request, read).await
}

/// Lets the actor read a timeline. Unless it is their home, which says so itself, this also tells when they last undid
/// something that had hidden tweets.
pub(super) async fn admit(
    actor: &Actor<ReadHome>,
    id: TimelineId,
    reader: &mut Reader,
) -> Result<Result<Option<Stamp>, Unavailable>> {
    if let Some(owner) = id.reader() {
        return actor.must_own(owner).map(|_| Ok(None));
    }
    let outlook = reader.outlook().await?;
    reader.heed_words_of(outlook.muted_words).await?;
    Ok(reader.unavailable_timeline(id).await?.map_or(Ok(outlook.unhidden), Err))
}

pub(super) async fn read(
    admitted @ (id, _): (TimelineId, Option<Stamp>),
    request: TimelineRequest,
    reader: &mut Reader,
) -> Result<HomePage> {
    let TimelineRequest { page, window, exclude } = request;
    let place = Place::of(&page, id)?;
    let is_first = place.is_none() && window.newest == TweetId::MAX;
    let mut home = Home::open(admitted, place, window, exclude, reader).await?;
    let sync_token = Some(home.place.cursor.first_page.encode(id)?);

    let (tweets, next_token) = if home.timeline.is_finished() {
        let has_tags = id.reader().is_some()
            && reader.facts.subscriptions.as_ref().is_some_and(|it| !it.tags.is_empty());
        let Page { tweets, rest } = match has_tags {
            true => Page::fill_up_to_what_shows(&mut home, page.limit, reader).await?,
            false => Page::fill(&mut home, page.limit, reader).await?,
        };
        if is_first {
            mend(&home, &tweets, rest, reader).await;
        }
        let mut place = home.place;
        let retweets = tweets.iter().filter_map(|id| reader.facts.tweet(*id)?.retweet_of);
        retweets.for_each(|original| place.shown.add_retweet_of(original.id));
        (tweets, rest.map(|rest| place.into_token(rest, id)).transpose()?)
    } else {
        // The next request goes on with the rebuild.
        let again = page.token.map_or_else(|| Place::token_of_the_start(id), Ok)?;
        (Vec::new(), Some(again))
    };
    let tweets = reader.show_tweets(&tweets, page.expansions).await?.paged(next_token);
    fill_in_ties(id, reader).await;
    Ok(HomePage { tweets, sync_token, gap: false, more: false })
}

/// For an account of the first release, which has none. The page is right whether this succeeds or not.
pub(super) async fn fill_in_ties(id: TimelineId, reader: &Reader) {
    if let Some(owner) = id.reader()
        && reader.facts.ties.is_none()
        && let Err(error) = marks::fill_in_ties(&reader.store, owner, Vec::new()).await
    {
        tracing::warn!(%error, "a reader's ties are left to be filled in later");
    }
}

/// Likewise.
async fn mend(home: &Home, shown: &[TweetId], rest: Option<TweetId>, reader: &Reader) {
    let Home { id, timeline, exclude, store, .. } = home;
    let was_dear = home.below_floor.is_some() || home.selected.len() >= shown.len() + mending::MANY_HIDDEN;
    let rest = rest.unwrap_or(home.window.oldest).max(home.view.floor);
    if was_dear
        && let Some(loud) = mending::loud_authors(*id, timeline, exclude, shown, rest, &reader.facts)
        && let Err(error) = timelines::mend(store, *id, &timeline.build, &loud).await
    {
        tracing::warn!(%error, "a timeline is left to be mended later");
    }
}
