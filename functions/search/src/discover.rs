use flockline_api::{Acting, Answer, DiscoveryJson, Paging, Params, Path, Result, Shape};
use flockline_engine::search;
use flockline_engine::use_case::Discover;
use flockline_model::UserId;

type Query = Params<(Paging<20, 100>, Shape)>;

/// Find tweets for the caller from outside their home, best first
#[utoipa::path(
    get, path = "/2/users/{id}/discover", tag = "search", params(Query),
    responses((status = OK, body = Answer<Vec<DiscoveryJson>>))
)]
pub async fn discover(
    Acting(actor): Acting<Discover>,
    Path(id): Path<UserId>,
    Params((paging, shape)): Query,
) -> Result<Answer<Vec<DiscoveryJson>>> {
    Ok(shape.page(search::discover(actor.must_own(id)?, paging.of(&shape)).await?))
}
