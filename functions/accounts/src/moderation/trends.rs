use flockline_api::{Acting, Answer, Body, Path, Result, Why};
use flockline_engine::trends;
use flockline_engine::use_case::{ListRemovedTrends, RemoveTrend};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"trend_name": "#FreeCoins"}))]
pub struct TrendRemoval {
    #[schema(max_length = 100)]
    trend_name: String,
    /// Why, for the log.
    #[schema(max_length = 1000)]
    note: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct RemovedTrend {
    trend_name: String,
    removed: bool,
}

/// Keep a hashtag or a phrase out of the trends
///
/// For moderators only. Its tweets stay.
#[utoipa::path(
    post, path = "/2/trends/removed", tag = "moderation", request_body = TrendRemoval,
    responses((status = OK, body = Answer<RemovedTrend>))
)]
pub async fn remove_trend(
    Acting(actor): Acting<RemoveTrend>,
    Body(TrendRemoval { trend_name, note }): Body<TrendRemoval>,
) -> Result<Answer<RemovedTrend>> {
    trends::set_removed(&actor, &trend_name, true, note).await?;
    Ok(Answer::of(RemovedTrend { trend_name, removed: true }))
}

/// List what is kept out of the trends
///
/// For moderators only.
#[utoipa::path(get, path = "/2/trends/removed", tag = "moderation", responses((status = OK, body = Answer<Vec<RemovedTrend>>)))]
pub async fn list_removed_trends(
    Acting(actor): Acting<ListRemovedTrends>,
) -> Result<Answer<Vec<RemovedTrend>>> {
    let names = trends::list_removed(&actor).await?.into_iter();
    Ok(Answer::list(names.map(|trend_name| RemovedTrend { trend_name, removed: true }).collect()).paged(None))
}

/// Let a hashtag or a phrase back into the trends
///
/// For moderators only.
#[utoipa::path(
    delete, path = "/2/trends/removed/{trend_name}", tag = "moderation", params(Why),
    responses((status = OK, body = Answer<RemovedTrend>))
)]
pub async fn restore_trend(
    Acting(actor): Acting<RemoveTrend>,
    Path(trend_name): Path<String>,
    Why { note }: Why,
) -> Result<Answer<RemovedTrend>> {
    trends::set_removed(&actor, &trend_name, false, note).await?;
    Ok(Answer::of(RemovedTrend { trend_name, removed: false }))
}
