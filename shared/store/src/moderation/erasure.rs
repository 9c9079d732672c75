//! A row that leads to others goes after them, so a step that is cut short can be taken again.

use flockline_model::moderation::Status;
use flockline_model::{Stamp, UserId};

use super::{cases, keys, reports};
use crate::dynamo::{Key, Table, Write, text};
use crate::{Result, Store};

const ROWS_PER_STEP: usize = 50;

/// Removes a little of the cases against the account. False if there was nothing left.
pub async fn cases_against(store: &Store, account: UserId) -> Result<bool> {
    let Some(lead) = keys::around(keys::against(account.into(), 0)).take(store, 1).await?.pop() else {
        return Ok(false);
    };
    let case = text(&lead, "case")?.parse()?;
    let reports = reports::in_case(store, case, Stamp::MIN, ROWS_PER_STEP).await?;
    if reports.is_empty() {
        let desks = cases::get(store, case).await?.into_iter().flat_map(|case| keys::desks(case.target));
        let queued = desks.flat_map(|desk| Status::ALL.map(|status| keys::queued(desk, status, case)));
        store.delete_all(Table::Inbox, queued.collect()).await?;
        Write::delete(keys::case(case)).apply(store).await?;
        return Write::delete(Key::of(Table::Inbox, &lead)?).apply(store).await.map(|_| true);
    }
    let beside = reports.iter().flat_map(|report| {
        let by = report.reporter.map(|reporter| keys::by(reporter, case));
        by.into_iter().chain([keys::evidence(case, report.id), keys::case_of(report.id)])
    });
    store.delete_all(Table::Inbox, beside.collect()).await?;
    let own = reports.iter().map(|report| keys::report(case, report.id));
    store.delete_all(Table::Inbox, own.collect()).await.map(|()| true)
}

/// The same for its name and its words in the reports that it made, which stand.
pub async fn reports_by(store: &Store, account: UserId) -> Result<bool> {
    let leads = keys::around(keys::by(account, Stamp::MIN)).take(store, ROWS_PER_STEP).await?;
    for lead in &leads {
        let report = keys::report(text(lead, "sk")?.parse()?, text(lead, "report")?.parse()?);
        Write::update(report, "REMOVE #reporter, #comment").when("attribute_exists(pk)").apply(store).await?;
        Write::delete(Key::of(Table::Inbox, lead)?).apply(store).await?;
    }
    Ok(!leads.is_empty())
}
