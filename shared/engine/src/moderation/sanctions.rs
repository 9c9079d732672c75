//! What moderators may do to others' tweets and accounts, deleting aside.

use std::collections::BTreeSet;

use flockline_model::moderation::Measure;
use flockline_model::{TweetId, UserId};
use flockline_store::{accounts, tweets};

use crate::use_case::{Suspend, WithholdAccount, WithholdTweet};
use crate::{Actor, Invalid, Refusal, Result};

/// A suspension hides the account and all it wrote at once, and closes its sockets.
pub async fn suspend(
    actor: &Actor<Suspend>,
    id: UserId,
    suspended: bool,
    note: Option<String>,
) -> Result<()> {
    actor.must_be_moderator()?;
    let account = accounts::get_unerased(&actor.store, id).await?.ok_or(Refusal::NoSuchAccount(id))?;
    let store =
        actor.store_for(if suspended { Measure::Suspend } else { Measure::Unsuspend }, id.into(), note)?;
    accounts::suspend(&store, &account, suspended).await?.map_err(|()| Refusal::NoSuchAccount(id))
}

/// Returns the countries as they are stored.
pub async fn withhold_tweet(
    actor: &Actor<WithholdTweet>,
    id: TweetId,
    countries: Vec<String>,
    note: Option<String>,
) -> Result<Vec<String>> {
    actor.must_be_moderator()?;
    let countries = country_codes(countries)?;
    let tweet = tweets::get(&actor.store, id).await?.ok_or(Refusal::NoSuchTweet(id))?;
    let store = actor.store_for(Measure::Withhold(countries.clone()), (&tweet).into(), note)?;
    tweets::withhold(&store, id, &countries).await?.then_some(countries).ok_or(Refusal::NoSuchTweet(id))
}

/// Returns the countries as they are stored.
pub async fn withhold_account(
    actor: &Actor<WithholdAccount>,
    id: UserId,
    countries: Vec<String>,
    note: Option<String>,
) -> Result<Vec<String>> {
    actor.must_be_moderator()?;
    let countries = country_codes(countries)?;
    let store = actor.store_for(Measure::Withhold(countries.clone()), id.into(), note)?;
    accounts::withhold(&store, id, &countries).await?.then_some(countries).ok_or(Refusal::NoSuchAccount(id))
}

fn country_codes(codes: Vec<String>) -> Result<Vec<String>, Invalid> {
    let check = |code: String| match code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        true => Ok(code.to_ascii_uppercase()),
        false => Err(Invalid::CountryCode(code)),
    };
    codes.into_iter().map(check).collect::<Result<BTreeSet<_>, _>>().map(Vec::from_iter)
}
