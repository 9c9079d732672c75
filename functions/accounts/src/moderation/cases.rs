use flockline_api::{
    Acting, Answer, Body, CaseJson, FromQuery, Paging, Params, Path, RawQuery, Result, Shape,
};
use flockline_engine::moderation::cases;
use flockline_engine::use_case::{DecideCase, ReadCases};
use flockline_model::Stamp;
use flockline_model::moderation::Status;
use serde::Deserialize;
use utoipa::ToSchema;

type OfQueue = Params<(Queue, Paging<20, 100>)>;
type OfReports = Params<Paging<20, 100>>;

pub struct Queue(Status);

impl FromQuery for Queue {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let known = Status::ALL.map(|status| (status.name(), status));
        Ok(Self(query.parameter("status", "By default, `open`.").one_of(&known)?.unwrap_or(Status::Open)))
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    #[schema(value_type = String, pattern = "^(open|resolved|dismissed)$")]
    status: Status,
    /// Why, for the log.
    #[schema(max_length = 1000)]
    note: Option<String>,
}

/// List reports, grouped by what they are about
///
/// For moderators, and for a community's staff within it. Open cases come longest waiting first, and others newest first.
#[utoipa::path(get, path = "/2/reports", tag = "moderation", params(OfQueue), responses((status = OK, body = Answer<Vec<CaseJson>>)))]
pub async fn list_cases(
    Acting(actor): Acting<ReadCases>,
    Params((Queue(status), paging)): OfQueue,
) -> Result<Answer<Vec<CaseJson>>> {
    let shape = Shape::default();
    Ok(shape.page(cases::queue(&actor, status, paging.of(&shape)).await?))
}

/// Get the case that a report belongs to, with a page of its reports
///
/// For moderators, and for a community's staff within it.
#[utoipa::path(get, path = "/2/reports/{id}", tag = "moderation", params(OfReports), responses((status = OK, body = Answer<CaseJson>)))]
pub async fn get_case(
    Acting(actor): Acting<ReadCases>,
    Path(id): Path<Stamp>,
    Params(paging): OfReports,
) -> Result<Answer<CaseJson>> {
    let shape = Shape::default();
    Ok(shape.page(cases::of_report(&actor, id, paging.of(&shape)).await?).single())
}

/// Resolve, dismiss or reopen a report, with the rest of its case
///
/// For moderators, and for a community's staff within it. It does nothing to what was reported.
#[utoipa::path(put, path = "/2/reports/{id}", tag = "moderation", request_body = Decision, responses((status = OK, body = Answer<CaseJson>)))]
pub async fn decide_case(
    Acting(actor): Acting<DecideCase>,
    Path(id): Path<Stamp>,
    Body(Decision { status, note }): Body<Decision>,
) -> Result<Answer<CaseJson>> {
    Ok(Answer::of(cases::decide(&actor, id, status, note).await?.into()))
}
