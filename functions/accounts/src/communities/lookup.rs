use flockline_api::{
    Acting, Answer, CommunityJson, CommunityShape, FromQuery, Paging, Params, Path, RawQuery, Result,
    describe,
};
use flockline_engine::communities;
use flockline_engine::use_case::{ListCommunities, LookUpCommunities};
use flockline_model::{CommunityId, UserId};

type Named = Params<(ExternalId, CommunityShape)>;
type Paged = Params<(Paging<100, 100>, CommunityShape)>;

pub struct ExternalId(String);

impl FromQuery for ExternalId {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        query
            .parameter("external_id", "The app's own id for it.")
            .required(|| describe::text().min_length(Some(1)))
            .map(Self)
    }
}

/// Look up a community
#[utoipa::path(
    get, path = "/2/communities/{id}", tag = "communities", params(Params<CommunityShape>),
    responses((status = OK, body = Answer<CommunityJson>))
)]
pub async fn get_community(
    Acting(actor): Acting<LookUpCommunities>,
    Path(id): Path<CommunityId>,
    Params(CommunityShape(shape)): Params<CommunityShape>,
) -> Result<Answer<CommunityJson>> {
    Ok(shape.lookup(communities::look_up(&actor, id, shape.expansions).await?, "id").single())
}

/// Look up a community by the app's own id, as a service
#[utoipa::path(
    get, path = "/2/communities", tag = "communities", params(Named),
    responses((status = OK, body = Answer<CommunityJson>))
)]
pub async fn find_community(
    Acting(actor): Acting<LookUpCommunities>,
    Params((ExternalId(external_id), CommunityShape(shape))): Named,
) -> Result<Answer<CommunityJson>> {
    let found = communities::look_up_by_external_id(&actor, external_id, shape.expansions).await?;
    Ok(shape.lookup(found, "external_id").single())
}

/// List the communities that the caller is in, or has asked to join, newest first
#[utoipa::path(
    get, path = "/2/users/{id}/communities", tag = "communities", params(Paged),
    responses((status = OK, body = Answer<Vec<CommunityJson>>))
)]
pub async fn list_own_communities(
    Acting(actor): Acting<ListCommunities>,
    Path(id): Path<UserId>,
    Params((paging, CommunityShape(shape))): Paged,
) -> Result<Answer<Vec<CommunityJson>>> {
    Ok(shape.page(communities::of_actor(actor.must_own(id)?, paging.of(&shape)).await?))
}
