use flockline_model::visibility::Reason;
use flockline_model::{TweetId, UserId};
use flockline_store::claims::{self, ClaimKey};

use crate::read::{Expansions, Found, Name, ShownTweet, Unavailable};
use crate::use_case::LookUpTweets;
use crate::{Actor, Result, check};

pub async fn look_up(
    actor: &Actor<LookUpTweets>,
    ids: &[TweetId],
    expansions: Expansions,
) -> Result<Found<ShownTweet>> {
    Ok(actor.reviewer().look_up_tweets(ids, expansions).await?)
}

pub async fn look_up_by_external_id(
    actor: &Actor<LookUpTweets>,
    author: UserId,
    external_id: String,
    expansions: Expansions,
) -> Result<Found<ShownTweet>> {
    let keys = [ClaimKey::ExternalId(check::key("The external id", &external_id)?)];
    let not_found = Unavailable::new(Name::ExternalId(external_id), Reason::NotFound).into();
    let Some((_, claim)) = claims::find(&actor.store, author, &keys).await? else { return Ok(not_found) };
    let mut reader = actor.reviewer();
    let found = reader.look_up_tweets(&[claim.tweet], expansions).await?;
    // Any other answer would tell an outsider which ids a protected account has used.
    Ok(if reader.is_shut_out_of(claim.tweet).await? { not_found } else { found })
}
