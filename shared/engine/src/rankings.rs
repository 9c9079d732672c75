//! The formulas that an app stores for its [ranked homes](crate::timelines::ranked).

use flockline_model::ranking::Formula;
pub use flockline_store::rankings::Ranking;
use flockline_store::{Store, rankings};

use crate::use_case::{ChangeRanking, ReadRankings};
use crate::{Actor, Invalid, Refusal, Result};

pub const DEFAULT: &str = "default";
const MOST: usize = 100;
const LONGEST_NAME: usize = 32;
const MANAGING: &str = "Managing rankings";

/// Replaces any of that name.
pub async fn put(actor: &Actor<ChangeRanking>, ranking: Ranking) -> Result<Ranking> {
    must_be_changeable(actor, &ranking.name)?;
    ranking.score.parse::<Formula>().map_err(Invalid::from)?;
    if rankings::all(&actor.store).await?.iter().filter(|it| it.name != ranking.name).count() >= MOST {
        return Err(Refusal::TooMany { what: "rankings", most: MOST as u64 });
    }
    rankings::put(&actor.store, &ranking).await?;
    Ok(ranking)
}

pub async fn delete(actor: &Actor<ChangeRanking>, name: &str) -> Result<()> {
    must_be_changeable(actor, name)?;
    Ok(rankings::delete(&actor.store, name).await?)
}

pub async fn get(actor: &Actor<ReadRankings>, name: &str) -> Result<Ranking> {
    actor.must_be_service(MANAGING)?;
    if name == DEFAULT { Ok(built_in()) } else { stored(&actor.store, name).await }
}

/// The built-in one, and then the app's by name.
pub async fn list(actor: &Actor<ReadRankings>) -> Result<Vec<Ranking>> {
    actor.must_be_service(MANAGING)?;
    Ok([vec![built_in()], rankings::all(&actor.store).await?].concat())
}

pub(crate) async fn formula(store: &Store, name: &str) -> Result<Formula> {
    if name == DEFAULT {
        return Ok(Formula::built_in().clone());
    }
    Ok(stored(store, name).await?.score.parse().map_err(Invalid::from)?)
}

async fn stored(store: &Store, name: &str) -> Result<Ranking> {
    check_name(name)?;
    rankings::get(store, name).await?.ok_or_else(|| Refusal::NoSuchRanking(name.into()))
}

fn built_in() -> Ranking {
    Ranking { name: DEFAULT.into(), score: Formula::built_in().text().into() }
}

fn must_be_changeable(actor: &Actor<ChangeRanking>, name: &str) -> Result<()> {
    actor.must_be_service(MANAGING)?;
    if name == DEFAULT { Err(Refusal::BuiltInRanking) } else { Ok(check_name(name)?) }
}

fn check_name(name: &str) -> Result<(), Invalid> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    (is_plain && (1..=LONGEST_NAME).contains(&name.len()))
        .then_some(())
        .ok_or(Invalid::RankingName { most: LONGEST_NAME })
}
