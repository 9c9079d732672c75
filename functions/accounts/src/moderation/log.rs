use flockline_api::{Acting, Answer, LogEntryJson, Paging, Params, Result, Shape};
use flockline_engine::moderation::log;
use flockline_engine::use_case::ReadModerationLog;

type Query = Params<Paging<20, 100>>;

/// List what moderators have done, newest first
///
/// For moderators, and for a community's staff within it.
#[utoipa::path(get, path = "/2/moderation/log", tag = "moderation", params(Query), responses((status = OK, body = Answer<Vec<LogEntryJson>>)))]
pub async fn read_log(
    Acting(actor): Acting<ReadModerationLog>,
    Params(paging): Query,
) -> Result<Answer<Vec<LogEntryJson>>> {
    let shape = Shape::default();
    Ok(shape.page(log::read(&actor, paging.of(&shape)).await?))
}
