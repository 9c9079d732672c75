//! A removed name stays out of the trends until a moderator lets it back, and so does any like it.

use flockline_model::moderation::{Measure, Target};
use flockline_store::moderation::trends;
use flockline_text::Keyword;

use crate::use_case::{ListRemovedTrends, RemoveTrend};
use crate::{Actor, Invalid, Refusal, Result, check};

const MOST_REMOVED: usize = 200;
const LONGEST_NAME: usize = 100;

pub async fn set_removed(
    actor: &Actor<RemoveTrend>,
    name: &str,
    is_removed: bool,
    note: Option<String>,
) -> Result<()> {
    actor.must_be_moderator()?;
    let name = check::title("`trend_name`", name, LONGEST_NAME)?;
    Keyword::parse(&name).map_err(Invalid::TrendName)?;
    let removed = trends::removed(&actor.store).await?;
    if removed.iter().any(|it| it.to_lowercase() == name.to_lowercase()) == is_removed {
        return Ok(());
    }
    if is_removed && removed.len() >= MOST_REMOVED {
        return Err(Refusal::TooMany { what: "removed trends", most: MOST_REMOVED as u64 });
    }
    let measure = if is_removed { Measure::RemoveTrend } else { Measure::RestoreTrend };
    Ok(trends::set_removed(&actor.store_for(measure(name.clone()), Target::NONE, note)?, &name, is_removed)
        .await?)
}

pub async fn list_removed(actor: &Actor<ListRemovedTrends>) -> Result<Vec<String>> {
    actor.must_be_moderator()?;
    Ok(trends::removed(&actor.store).await?)
}
