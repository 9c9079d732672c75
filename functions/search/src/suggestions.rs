use flockline_api::{Acting, Answer, Paging, Params, Path, Result, Shape, UserJson};
use flockline_engine::search;
use flockline_engine::use_case::SuggestAccounts;
use flockline_model::UserId;

type Query = Params<(Paging<10, 100>, Shape)>;

/// Suggest accounts for the caller to follow, best first
#[utoipa::path(
    get, path = "/2/users/{id}/suggestions", tag = "search", params(Query),
    responses((status = OK, body = Answer<Vec<UserJson>>))
)]
pub async fn suggest_accounts(
    Acting(actor): Acting<SuggestAccounts>,
    Path(id): Path<UserId>,
    Params((paging, shape)): Query,
) -> Result<Answer<Vec<UserJson>>> {
    Ok(shape.page(search::suggest_accounts(actor.must_own(id)?, paging.of(&shape)).await?))
}
