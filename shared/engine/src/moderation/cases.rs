//! The moderators' queue, in which the reports of one target are one case.

use flockline_model::moderation::{Case, Evidence, Measure, Report, Status};
use flockline_model::{Stamp, token};
use flockline_store::moderation::cases::{self, Refused};
use flockline_store::moderation::reports;
use flockline_store::{Error, map};

use super::desks::Desks;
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
    let desks = &Desks::of(actor).await?;
    let read = async |page: PageRequest| {
        let (store, scope) = (&actor.store, format!("{} cases", status.name()));
        let ids = cases::queue(store, &desks.0, status, page.cursor(&scope)?, page.limit + 1).await?;
        let (ids, next_token) = page.cut(&scope, ids.into_iter().map(|id| (id, id)).collect())?;
        let shown = cases::get_all(store, &ids).await?.into_iter().map(|case| async move {
            let first = reports::in_case(store, case.id, Stamp::MIN, FIRST_REPORTS).await?;
            show(actor, desks, case, first).await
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
    let desks = &Desks::of(actor).await?;
    let read = async |page: PageRequest| {
        let case = case_of(actor, desks, report).await?;
        let scope = format!("reports in {}", case.id);
        let start = page.cursor(&scope)?.unwrap_or(Stamp::MIN);
        let mut reports = reports::in_case(&actor.store, case.id, start, page.limit + 1).await?;
        let next_token = reports.get(page.limit).map(|next| token::encode(&scope, &next.id)).transpose()?;
        reports.truncate(page.limit);
        Ok(Found::of(vec![show(actor, desks, case, reports).await?]).paged(next_token))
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
    let desks = &Desks::of(actor).await?;
    let note = remark("`note`", note)?;
    for _ in 0..TRIES {
        let case = case_of(actor, desks, report).await?;
        let new = match desks.are_the_sites() {
            true => Case { status, note: note.clone(), staff_status: None, ..case.clone() },
            false if actor.account == Some(case.target.account) => return Err(Refusal::OwnCase),
            false if case.status != Status::Open => return Err(Refusal::DecidedBySite),
            false => Case { staff_status: Some(status), staff_note: note.clone(), ..case.clone() },
        };
        let (seen, decided) = (desks.see(case.clone()), desks.see(new.clone()));
        if (seen.status, &seen.note) == (status, &note) {
            return Ok(seen);
        }
        let store = actor.store_for(Measure::Decide { case: case.id, status }, case.target, note.clone())?;
        match cases::decide(&store, &case, &new).await? {
            Ok(()) => return Ok(decided),
            Err(Refused::Superseded) => return Err(Refusal::CaseSuperseded),
            Err(Refused::ChangedMeanwhile) => {}
        }
    }
    Err(Error::contended("deciding a case").into())
}

async fn case_of<U>(actor: &Actor<U>, desks: &Desks, report: Stamp) -> Result<Case> {
    let case = cases::of_report(&actor.store, report).await?;
    case.filter(|case| desks.deal_with(case.target)).ok_or(Refusal::NoSuchReport(report))
}

async fn show(
    actor: &Actor<ReadCases>,
    desks: &Desks,
    case: Case,
    mut reports: Vec<Report>,
) -> flockline_store::Result<ShownCase> {
    // The reported never learn who reported them, even if they are moderators.
    if actor.account == Some(case.target.account) {
        reports.iter_mut().for_each(|report| (report.reporter, report.comment) = (None, None));
    }
    // Nor do a community's staff, who are its members' neighbours.
    if !desks.are_the_sites() {
        reports.iter_mut().for_each(|report| report.reporter = None);
    }
    let mut evidence = reports::evidence(&actor.store, case.id, &reports).await?;
    let (tweets, accounts): (Vec<_>, _) =
        evidence.iter_mut().flatten().map(|it| (it.tweet.as_mut(), &mut it.account)).unzip();
    flockline_store::uploads::link(&actor.store, tweets.into_iter().flatten().collect(), accounts).await?;
    Ok(ShownCase { case: desks.see(case), reports: reports.into_iter().zip(evidence).collect() })
}
