use flockline_api::{Acting, Answer, CommunityJson, CommunityShape, Paging, Params, Result};
use flockline_engine::communities;
use flockline_engine::use_case::ListCommunities;

use crate::people::Typed;

type Query = Params<(Typed, Paging<10, 100>, CommunityShape)>;

/// Find communities by name
///
/// One that is both for its members and by invitation is never found.
#[utoipa::path(
    get, path = "/2/communities/search", tag = "communities", params(Query),
    responses((status = OK, body = Answer<Vec<CommunityJson>>))
)]
pub async fn search_communities(
    Acting(actor): Acting<ListCommunities>,
    Params((Typed(query), paging, CommunityShape(shape))): Query,
) -> Result<Answer<Vec<CommunityJson>>> {
    Ok(shape.page(communities::search(&actor, &query, paging.of(&shape)).await?))
}
