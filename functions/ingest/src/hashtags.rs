//! Hands tweets with a followed hashtag to `fanout`.

use flockline_model::{Job, TweetId};
use flockline_store::{Result, Store, queues, sources};
use itertools::Itertools;

use crate::agree::Indexed;
use crate::live_searches::Change;

/// The postings must be written already: one who follows a tag meanwhile then finds the tweet there, or is found here.
pub async fn announce(store: &Store, changes: &[(TweetId, Change)], indexed: &Indexed) -> Result<()> {
    let tags_of = |tweet: &TweetId| indexed.get(tweet).map_or(&[][..], |listed| &listed.tags);
    let all = changes.iter().flat_map(|(tweet, _)| tags_of(tweet)).copied().unique().collect_vec();
    let followed = sources::ever_followed(store, &all).await?;
    let jobs = changes.iter().unique().filter_map(|(tweet, change)| {
        let tags = tags_of(tweet).iter().copied().filter(|tag| followed.contains(tag)).collect_vec();
        let edit = if let Change::Edited(edit) = change { Some(*edit) } else { None };
        (!tags.is_empty()).then_some(Job::Tagged { tweet: *tweet, tags, edit })
    });
    queues::send(store, &jobs.collect_vec()).await
}
