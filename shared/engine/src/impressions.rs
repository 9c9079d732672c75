use flockline_model::TweetId;
use flockline_store::impressions;

use crate::use_case::NoteImpressions;
use crate::{Actor, Invalid, Result};

const MOST: usize = 100;

/// Notes that the actor has seen these tweets, which then sink in their rankings. Nothing else reads it, so the ids need
/// no checking.
pub async fn record(actor: &Actor<NoteImpressions>, tweets: &[TweetId]) -> Result<()> {
    match tweets.len() {
        0 => Ok(()),
        1..=MOST => Ok(impressions::record(&actor.store, actor.account()?, tweets).await?),
        count => Err(Invalid::TooManyItems { what: "tweet_ids", count, most: MOST }.into()),
    }
}
