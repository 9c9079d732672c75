use flockline_api::{
    Acting, Answer, FromQuery, Paging, Params, Path, RankedTweetJson, RawQuery, Result, Shape,
};
use flockline_engine::rankings;
use flockline_engine::timelines::ranked;
use flockline_engine::use_case::ReadRankedHome;
use flockline_model::UserId;

type Query = Params<(Choice, Paging<20, 100>, Shape)>;

pub struct Choice {
    ranking: String,
    explains: bool,
}

impl FromQuery for Choice {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let ranking = query.parameter("ranking", "The name of a stored formula, or `default`.").text();
        let meaning = "Gives each tweet's score and signals. Later pages can have it only if the first did.";
        let explains = query.parameter("explain", meaning).flag()?;
        Ok(Self { ranking: ranking.unwrap_or_else(|| rankings::DEFAULT.into()), explains })
    }
}

/// Read one's own home timeline, best first
///
/// The first page fixes the order of up to 150 tweets, and later pages keep to it.
#[utoipa::path(
    get, path = "/2/users/{id}/timelines/ranked", tag = "ranking", params(Query),
    responses((status = OK, body = Answer<Vec<RankedTweetJson>>))
)]
pub async fn get_ranked_home(
    Acting(actor): Acting<ReadRankedHome>,
    Path(id): Path<UserId>,
    Params((Choice { ranking, explains }, paging, shape)): Query,
) -> Result<Answer<Vec<RankedTweetJson>>> {
    Ok(shape.page(ranked::page(actor.must_own(id)?, &ranking, explains, paging.of(&shape)).await?))
}
