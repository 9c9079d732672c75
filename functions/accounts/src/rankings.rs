use flockline_api::{Acting, Answer, Body, Path, Result};
use flockline_engine::rankings::{self, Ranking};
use flockline_engine::use_case::{ChangeRanking, ReadRankings};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"score": "(1 + likes) * ln(2 + custom.km) / (1 + age_hours)"}))]
pub struct NewRanking {
    /// Arithmetic (`+ - * / ^`, `ln`, `exp`, `min`, `max`) over `likes`, `retweets`, `replies`, `quotes`, `age_hours`,
    /// `pace_hours`, `affinity`, `following`, `has_media`, and the numbers in `custom`, as `custom.km`.
    #[schema(max_length = 1000)]
    score: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Ranking)]
pub struct RankingJson {
    name: String,
    score: String,
}

#[derive(Serialize, ToSchema)]
pub struct RankingDeleted {
    deleted: bool,
}

impl From<Ranking> for RankingJson {
    fn from(Ranking { name, score }: Ranking) -> Self {
        Self { name, score }
    }
}

/// Store a formula for ranked homes
///
/// For services only. It replaces any of that name.
#[utoipa::path(
    put, path = "/2/rankings/{name}", tag = "ranking", request_body = NewRanking,
    responses((status = OK, body = Answer<RankingJson>))
)]
pub async fn put_ranking(
    Acting(actor): Acting<ChangeRanking>,
    Path(name): Path<String>,
    Body(NewRanking { score }): Body<NewRanking>,
) -> Result<Answer<RankingJson>> {
    Ok(Answer::of(rankings::put(&actor, Ranking { name, score }).await?.into()))
}

/// Read a ranking's formula
///
/// For services only. That of `default` is a good one to start from.
#[utoipa::path(get, path = "/2/rankings/{name}", tag = "ranking", responses((status = OK, body = Answer<RankingJson>)))]
pub async fn get_ranking(
    Acting(actor): Acting<ReadRankings>,
    Path(name): Path<String>,
) -> Result<Answer<RankingJson>> {
    Ok(Answer::of(rankings::get(&actor, &name).await?.into()))
}

/// Delete a ranking
///
/// For services only.
#[utoipa::path(delete, path = "/2/rankings/{name}", tag = "ranking", responses((status = OK, body = Answer<RankingDeleted>)))]
pub async fn delete_ranking(
    Acting(actor): Acting<ChangeRanking>,
    Path(name): Path<String>,
) -> Result<Answer<RankingDeleted>> {
    rankings::delete(&actor, &name).await?;
    Ok(Answer::of(RankingDeleted { deleted: true }))
}

/// List all rankings
///
/// For services only.
#[utoipa::path(get, path = "/2/rankings", tag = "ranking", responses((status = OK, body = Answer<Vec<RankingJson>>)))]
pub async fn list_rankings(Acting(actor): Acting<ReadRankings>) -> Result<Answer<Vec<RankingJson>>> {
    Ok(Answer::list(rankings::list(&actor).await?.into_iter().map(RankingJson::from).collect()).paged(None))
}
