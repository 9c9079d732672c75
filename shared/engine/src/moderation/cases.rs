//! The moderators' queue, in which the reports of one target are one case.

use flockline_model::moderation::{Case, Evidence, Measure, Report, Status};
use flockline_model::{Stamp, token};
use flockline_store::moderation::cases::{self, Refused};
use flockline_store::moderation::reports;
use flockline_store::{Error, map};

use super::remark;
use crate::read::{Found, PageRequest};
use crate::use_case::{DecideCase, ReadCases};
use crate::{Actor, Refusal, Result, TRIES};

/// Of each case in a queue.
const FIRST_REPORTS: usize = 3;
const CASES_AT_ONCE: usize = 16;

pub struct ShownCase {
    pub case: Case,
    /// Some of them, oldest first.
    pub reports: Vec<(Report, Option<Evidence>)>,
}

/// The open ones come longest waiting first, and others newest first.
pub async fn queue(actor: &Actor<ReadCases>, status: Status, page: PageRequest) -> Result<Found<ShownCase>> {
    actor.must_be_moderator_in_person()?;
    let read = async |page: PageRequest| {
        let (store, scope) = (&actor.store, format!("{} cases", status.name()));
        let ids = cases::queue(store, status, page.cursor(&scope)?, page.limit + 1).await?;
        let (ids, next_token) = page.cut(&scope, ids.into_iter().map(|id| (id, id)).collect())?;
        let shown = cases::get_all(store, &ids).await?.into_iter().map(|case| async move {
            let first = reports::in_case(store, case.id, Stamp::MIN, FIRST_REPORTS).await?;
            show(actor, case, first).await
        });
        Ok(Found::of(map(CASES_AT_ONCE, shown).await?).paged(next_token))
    };
    actor.fit(page, read).await
}

/// The one case that a report belongs to, with a page of its reports.
pub async fn of_report(
    actor: &Actor<ReadCases>,
    report: Stamp,
    page: PageRequest,
) -> Result<Found<ShownCase>> {
    actor.must_be_moderator_in_person()?;
    let read = async |page: PageRequest| {
        let case = cases::of_report(&actor.store, report).await?.ok_or(Refusal::NoSuchReport(report))?;
        let scope = format!("reports in {}", case.id);
        let start = page.cursor(&scope)?.unwrap_or(Stamp::MIN);
        let mut reports = reports::in_case(&actor.store, case.id, start, page.limit + 1).await?;
        let next_token = reports.get(page.limit).map(|next| token::encode(&scope, &next.id)).transpose()?;
        reports.truncate(page.limit);
        Ok(Found::of(vec![show(actor, case, reports).await?]).paged(next_token))
    };
    actor.fit(page, read).await
}

/// Sets the status of the whole case that a report belongs to.
pub async fn decide(
    actor: &Actor<DecideCase>,
    report: Stamp,
    status: Status,
    note: Option<String>,
) -> Result<Case> {
    actor.must_be_moderator_in_person()?;
    let note = remark("`note`", note)?;
    for _ in 0..TRIES {
        let case = cases::of_report(&actor.store, report).await?.ok_or(Refusal::NoSuchReport(report))?;
        if (case.status, &case.note) == (status, &note) {
            return Ok(case);
        }
        let store = actor.store_for(Measure::Decide { case: case.id, status }, case.target, note.clone())?;
        match cases::decide(&store, &case, status, note.as_deref()).await? {
            Ok(()) => return Ok(Case { status, note, ..case }),
            Err(Refused::Superseded) => return Err(Refusal::CaseSuperseded),
            Err(Refused::ChangedMeanwhile) => {}
        }
    }
    Err(Error::contended("deciding a case").into())
}

async fn show(
    actor: &Actor<ReadCases>,
    case: Case,
    mut reports: Vec<Report>,
) -> flockline_store::Result<ShownCase> {
    // The reported never learn who reported them, even if they are moderators.
    if actor.account == Some(case.target.account) {
        reports.iter_mut().for_each(|report| (report.reporter, report.comment) = (None, None));
    }
    let evidence = reports::evidence(&actor.store, case.id, &reports).await?;
    Ok(ShownCase { case, reports: reports.into_iter().zip(evidence).collect() })
}
