use flockline_model::{Tweet, TweetId};
use flockline_store::{edits, uploads};

use crate::read::{Found, PageRequest, ShownTweet};
use crate::use_case::ReadHistory;
use crate::{Actor, Result};

/// Every version, newest first, for whoever may see the tweet. A retweet stands for its original.
pub async fn history(
    actor: &Actor<ReadHistory>,
    id: TweetId,
    page: PageRequest,
) -> Result<Found<ShownTweet>> {
    let read = async |page: PageRequest| {
        let (scope, mut reader) = (format!("history of {id}"), actor.reviewer());
        let at_most = page.cursor(&scope)?.unwrap_or(u32::MAX);
        if let Some(unavailable) = reader.unavailable_tweet(id).await? {
            return Ok(unavailable.into());
        }
        let content = reader.facts.tweet(id).map_or(id, Tweet::content_id);
        let mut found = reader.show_tweets(&[content], page.expansions).await?;
        let Some(current) = found.items.pop() else { return Ok(found) };
        let newest = &current.tweet;

        let mut versions = Vec::from_iter((newest.edits <= at_most).then(|| newest.clone()));
        if let Some(earlier) = newest.edits.checked_sub(1) {
            versions.extend(
                edits::versions(&actor.store, newest.reference(), at_most.min(earlier), page.limit + 1)
                    .await?,
            );
        }
        let (versions, next_token) =
            page.cut(&scope, versions.into_iter().map(|it| (it.edits, it)).collect())?;
        let earlier = versions.iter().filter(|it| it.edits < newest.edits && page.expansions.media);
        let mut earlier: Vec<_> = earlier.cloned().collect();
        uploads::link(&actor.store, earlier.iter_mut().collect(), Vec::new()).await?;
        found.related.with_media.extend(earlier);
        let show = |version: Tweet| {
            let Tweet { counts, deep_replies, withheld, .. } = newest.clone();
            ShownTweet { tweet: Tweet { counts, deep_replies, withheld, ..version }, ..current.clone() }
        };
        found.items = versions.into_iter().map(show).collect();
        Ok(found.paged(next_token))
    };
    actor.fit(page, read).await
}
