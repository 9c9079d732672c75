//! Everything here is read strongly.

use flockline_model::moderation::{Case, Evidence, Report, Status, Target};
use flockline_model::{Action, Origin, Stamp, UserId};
use jiff::SignedDuration;

use super::{cases, keys};
use crate::Consistency::Strong;
use crate::dynamo::{Item, Transaction, Write, boolean, from_item, number, string, text, to_item};
use crate::{Error, Result, Store, accounts, events, outbox};

const LIFE_OF_EVIDENCE: SignedDuration = SignedDuration::from_hours(90 * 24);
/// A try is lost to another who opens the case, to a moderator who closes it, or to a repeat.
const TRIES: usize = 4;

#[derive(Debug, PartialEq, Eq)]
pub struct Erased(pub UserId);

/// Adds a report to its target's open case, or opens one. Returns its id, or if the reporter is in that case
/// already, that of their first.
pub async fn file(
    store: &Store,
    reporter: UserId,
    report: &Report,
    evidence: &Evidence,
) -> Result<Result<Stamp, Erased>> {
    let target = evidence.target();
    let jobs = events::jobs(store, Origin::Live, reporter, Action::Report(report.id, target));
    for _ in 0..TRIES {
        let (case, mut transaction) = match latest_case(store, target).await? {
            Some((_, Case { id, status: Status::Open, .. })) => {
                if let Some(first) = store.get_item(&keys::by(reporter, id), Strong).await? {
                    return Ok(Ok(text(&first, "report")?.parse()?));
                }
                (id, joining(id))
            }
            last => (report.id, opening(report.id, target, last)?),
        };
        let mut kept = to_item(evidence)?;
        kept.insert("ttl".into(), number((report.id.time() + LIFE_OF_EVIDENCE).as_second()));
        let rows = [
            (keys::by(reporter, case), Item::from([("report".into(), string(report.id))])),
            (keys::case_of(report.id), Item::from([("case".into(), string(case))])),
            (keys::report(case, report.id), to_item(report)?),
            (keys::evidence(case, report.id), kept),
        ];
        for (key, row) in rows {
            transaction = transaction.unless(None, Write::insert(key, keys::about(target, row)));
        }
        // An erasure either finds the report, or refuses it.
        for account in [reporter, target.account] {
            transaction = transaction.unless(Some(Erased(account)), accounts::is_unerased(account));
        }
        match outbox::commit(store, transaction, &jobs).await? {
            Ok(()) => return Ok(Ok(report.id)),
            Err(Some(erased)) => return Ok(Err(erased)),
            Err(None) => {}
        }
    }
    Err(Error::contended("reporting"))
}

/// With its number among the target's cases.
async fn latest_case(store: &Store, target: Target) -> Result<Option<(u32, Case)>> {
    let query = keys::between(keys::against(target, 0), keys::against(target, u32::MAX));
    let Some(row) = query.take(store, 1).await?.pop() else { return Ok(None) };
    let number = text(&row, "sk")?.rsplit('#').next().and_then(|digits| digits.parse().ok());
    Ok(number.zip(cases::get(store, text(&row, "case")?.parse()?).await?))
}

fn joining(case: Stamp) -> Transaction<Option<Erased>> {
    let count = Write::update(keys::case(case), "ADD #reports :one").when("#status = :open");
    Transaction::new().unless(None, count.bind(":one", number(1)).bind(":open", string(Status::Open.name())))
}

fn opening(id: Stamp, target: Target, last: Option<(u32, Case)>) -> Result<Transaction<Option<Erased>>> {
    let case = Case {
        id,
        target,
        status: Status::Open,
        reports: 1,
        note: None,
        staff_status: None,
        staff_note: None,
    };
    let place = keys::against(target, last.as_ref().map_or(0, |(number, _)| number + 1));
    let transaction = Transaction::new()
        .unless(None, Write::insert(place, keys::about(target, Item::from([("case".into(), string(id))]))))
        .unless(None, Write::insert(keys::case(id), keys::about(target, to_item(&case)?)))
        .with_all(keys::enqueue(&case));
    let Some((_, last)) = last else { return Ok(transaction) };
    let supersede = Write::update(keys::case(last.id), "SET #superseded = :true").when("#status = :closed");
    Ok(transaction
        .unless(None, supersede.bind(":true", boolean(true)).bind(":closed", string(last.status.name()))))
}

/// Up to `limit` of a case's reports from `start` on, oldest first.
pub async fn in_case(store: &Store, case: Stamp, start: Stamp, limit: usize) -> Result<Vec<Report>> {
    let query = keys::between(keys::report(case, start), keys::report(case, Stamp::MAX));
    query.ascending().take(store, limit).await?.into_iter().map(from_item).collect()
}

/// For each of these reports of a case, its evidence, unless that has expired.
pub async fn evidence(store: &Store, case: Stamp, reports: &[Report]) -> Result<Vec<Option<Evidence>>> {
    // DynamoDB may take days to remove what has expired.
    let kept = reports.iter().filter(|report| store.now() < report.id.time() + LIFE_OF_EVIDENCE);
    let mut items =
        store.get_all(kept.map(|report| keys::evidence(case, report.id)).collect(), Strong).await?;
    reports.iter().map(|it| items.remove(&keys::evidence(case, it.id)).map(from_item).transpose()).collect()
}
