//! Followed hashtags are told of by `ingest`, once the tweet is in their postings.

use flockline_model::{Source, TagId, TweetId};
use flockline_store::sockets::listeners::Presence;
use flockline_store::{Result, Store, edits, tweets};
use flockline_text::Hashtag;

use crate::tidings;

/// Has those who got the tweet by a tag told of this edit, and returns the tags that it has added.
pub async fn edited(store: &Store, id: TweetId, tags: Vec<TagId>, edit: u32) -> Result<Vec<TagId>> {
    let Some(tweet) = tweets::get(store, id).await?.filter(|tweet| !tweet.deleted) else {
        return Ok(Vec::new());
    };
    let before = edits::versions(store, tweet.reference(), edit.saturating_sub(1), 1).await?;
    let had = |tag: &TagId| before.iter().flat_map(Hashtag::all_in).any(|earlier| earlier.id == *tag);
    let (kept, added): (Vec<_>, Vec<_>) = tags.into_iter().partition(had);
    if !kept.is_empty() && Presence::Homes.is_present(store).await? {
        tidings::of_edit_in(store, Vec::from_iter(kept.into_iter().map(Source::Tag)), id).await?;
    }
    Ok(added)
}
