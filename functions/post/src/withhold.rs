use flockline_api::{Acting, Answer, Body, Path, Result};
use flockline_engine::moderation;
use flockline_engine::use_case::{WithholdAccount, WithholdTweet};
use flockline_model::{TweetId, UserId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Withholding {
    /// Two-letter codes. `XX` means everywhere, and an empty list lifts the withholding.
    country_codes: Vec<String>,
    /// Why, for the log.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 1000)]
    note: Option<String>,
}

/// Withhold a tweet in some countries
///
/// For moderators only.
#[utoipa::path(put, path = "/2/tweets/{id}/withheld", tag = "moderation", request_body = Withholding, responses((status = OK, body = Answer<Withholding>)))]
pub async fn withhold_tweet(
    Acting(actor): Acting<WithholdTweet>,
    Path(id): Path<TweetId>,
    Body(body): Body<Withholding>,
) -> Result<Answer<Withholding>> {
    let country_codes = moderation::withhold_tweet(&actor, id, body.country_codes, body.note.clone()).await?;
    Ok(Answer::of(Withholding { country_codes, note: body.note }))
}

/// Withhold an account and all its tweets in some countries
///
/// For moderators only.
#[utoipa::path(put, path = "/2/users/{id}/withheld", tag = "moderation", request_body = Withholding, responses((status = OK, body = Answer<Withholding>)))]
pub async fn withhold_account(
    Acting(actor): Acting<WithholdAccount>,
    Path(id): Path<UserId>,
    Body(body): Body<Withholding>,
) -> Result<Answer<Withholding>> {
    let country_codes =
        moderation::withhold_account(&actor, id, body.country_codes, body.note.clone()).await?;
    Ok(Answer::of(Withholding { country_codes, note: body.note }))
}
