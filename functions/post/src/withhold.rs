use std::collections::BTreeSet;

use axum::extract::State;
use flockline_api::{Answer, Body, Caller, Path, Problem, Result};
use flockline_model::{TweetId, UserId};
use flockline_store::{Store, accounts, tweets};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Withholding {
    /// Two-letter codes. `XX` means everywhere, and an empty list lifts the withholding.
    country_codes: Vec<String>,
}

impl Withholding {
    fn checked(self) -> Result<Self> {
        let check =
            |code: String| match code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic()) {
                true => Ok(code.to_ascii_uppercase()),
                false => Err(Problem::invalid(format!(
                    "`country_codes` holds {code:?}, which is not a two-letter code."
                ))),
            };
        let codes: BTreeSet<_> = self.country_codes.into_iter().map(check).collect::<Result<_>>()?;
        Ok(Self { country_codes: codes.into_iter().collect() })
    }
}

/// Withhold a tweet in some countries
///
/// For moderators only.
#[utoipa::path(put, path = "/2/tweets/{id}/withheld", tag = "moderation", request_body = Withholding, responses((status = OK, body = Answer<Withholding>)))]
pub async fn withhold_tweet(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<TweetId>,
    Body(body): Body<Withholding>,
) -> Result<Answer<Withholding>> {
    caller.must_be_moderator()?;
    let withholding = body.checked()?;
    let found = tweets::withhold(&store, id, &withholding.country_codes).await?;
    found
        .then(|| Answer::of(withholding))
        .ok_or_else(|| Problem::not_found(format!("There is no tweet {id}.")))
}

/// Withhold an account and all its tweets in some countries
///
/// For moderators only.
#[utoipa::path(put, path = "/2/users/{id}/withheld", tag = "moderation", request_body = Withholding, responses((status = OK, body = Answer<Withholding>)))]
pub async fn withhold_account(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Body(body): Body<Withholding>,
) -> Result<Answer<Withholding>> {
    caller.must_be_moderator()?;
    let withholding = body.checked()?;
    let found = accounts::withhold(&store, id, &withholding.country_codes).await?;
    found
        .then(|| Answer::of(withholding))
        .ok_or_else(|| Problem::not_found(format!("There is no account {id}.")))
}
