//! Where a tweet is published, and whether its author may do so.

use flockline_model::{CommunityId, Fact, Tweet};

use crate::read::Reader;
use crate::{Refusal, Result};

/// An import may bring the posts of those who have left since.
pub async fn must_be_member(id: CommunityId, is_imported: bool, reader: &mut Reader) -> Result<()> {
    reader.load(vec![Fact::Community(id), Fact::Subscriptions]).await?;
    match reader.facts.community(id).filter(|it| !it.deleted) {
        Some(_) if is_imported || reader.facts.is_member_of(id) => Ok(()),
        Some(community) if community.is_listed() => Err(Refusal::NotAMember(id)),
        _ => Err(Refusal::NoSuchCommunity(id)),
    }
}

/// For a tweet whose text is new.
pub async fn note_private_tags(tweet: &mut Tweet, reader: &mut Reader) -> Result<()> {
    if tweet.has_hashtags() {
        reader
            .load(
                tweet
                    .community
                    .map(Fact::Community)
                    .into_iter()
                    .chain([Fact::Account(tweet.author)])
                    .collect(),
            )
            .await?;
        tweet.tagged_in_private |= reader.facts.is_private(tweet);
    }
    Ok(())
}
