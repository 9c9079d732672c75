//! Reads back what `flockline export` wrote, straight into the tables, so that every id stays the same.

use std::num::NonZeroUsize;

use anyhow::{Context, Result, bail, ensure};
use flockline_store::archive::{self, Reassembly, Record};
use flockline_store::{Store, accounts};
use futures::{StreamExt, TryStreamExt, stream};
use itertools::Itertools;

use super::progress::Progress;
use super::source::{Line, Source};
use crate::export_header::Header;

const MOST_CLASHES_TOLD: usize = 20;
const TWEETS_AT_ONCE: usize = 100;

/// What a record refers to must be in before it, so the file is read once for each of these.
const PASSES: [&str; 3] = ["accounts", "tweets", "other records"];

fn pass_of(record: &Record) -> usize {
    match record {
        Record::Account(_) | Record::Community(_) => 0,
        Record::Tweet(_) | Record::List(_) => 1,
        Record::Upload { .. } | Record::Piece(_) => PASSES.len(),
        _ => 2,
    }
}

/// Returns how many records were refused.
pub async fn restore(store: &Store, source: &Source, concurrency: NonZeroUsize) -> Result<u64> {
    check_whole(source)?;
    check_that_no_one_has_signed_up(store, source, concurrency).await?;
    let mut refused = 0;
    for (pass, plural) in PASSES.into_iter().enumerate() {
        let mut progress = Progress::start(plural, source);
        let due =
            records(source)?.filter(|line| line.content.as_ref().map_or(PASSES.len() - 1, pass_of) == pass);
        let restores = due.map(async |Line { number, content }| match content {
            Ok(record) => {
                (number, archive::restore(store, &record).await.map(|it| it.map_err(|why| why.to_string())))
            }
            Err(reason) => (number, Ok(Err(reason))),
        });
        let mut outcomes = stream::iter(restores).buffer_unordered(concurrency.get());
        while let Some((number, outcome)) = outcomes.next().await {
            match outcome.with_context(|| {
                format!("stopped at line {number}; running the same command again is safe")
            })? {
                Ok(()) => progress.accepted(),
                Err(reason) => progress.refused(number, &reason),
            }
        }
        refused += progress.finish();
    }
    refused += restore_uploads(store, source).await?;
    let tweets = records(source)?
        .filter_map(|line| if let Ok(Record::Tweet(tweet)) = line.content { Some(tweet.id) } else { None });
    for batch in &tweets.chunks(TWEETS_AT_ONCE) {
        archive::announce(store, &batch.collect_vec()).await?;
    }
    Ok(refused)
}

/// Such an account would be refused, and everything of its with it.
async fn check_that_no_one_has_signed_up(
    store: &Store,
    source: &Source,
    concurrency: NonZeroUsize,
) -> Result<()> {
    let exported = records(source)?
        .filter_map(|line| if let Ok(Record::Account(it)) = line.content { Some(it) } else { None });
    let clashes = stream::iter(exported).map(async |account| {
        let other = accounts::owner_of(store, &account.subject).await?.filter(|owner| owner.id != account.id);
        let told = |other: accounts::Owner| {
            format!(
                "{:?} is @{} in the export, and has signed up here as account {}",
                account.subject, account.profile.username, other.id
            )
        };
        anyhow::Ok(other.map(told))
    });
    let clashes = clashes.buffered(concurrency.get()).try_filter_map(async |clash| Ok(clash));
    let clashes: Vec<_> = clashes.take(MOST_CLASHES_TOLD).try_collect().await?;
    ensure!(
        clashes.is_empty(),
        "nothing was restored\n{}\nA subject has one account. Restore into a stack where no one has signed up yet, or first remove \
         each new account with `flockline erase ID`. That loses what it has posted, which `flockline export --account ID --readable` can save",
        clashes.join("\n")
    );
    Ok(())
}

/// One at a time, since each follows its pieces.
async fn restore_uploads(store: &Store, source: &Source) -> Result<u64> {
    let (mut reassembly, mut progress) = (Reassembly::default(), None);
    for Line { number, content } in records(source)? {
        let outcome = match content {
            Ok(Record::Piece(piece)) => match reassembly.add(piece) {
                Ok(()) => continue,
                damaged => damaged,
            },
            Ok(Record::Upload { account, upload }) => reassembly.restore(store, account, &upload).await?,
            _ => continue,
        };
        let progress = progress.get_or_insert_with(|| Progress::start("uploads", source));
        match outcome {
            Ok(()) => progress.accepted(),
            Err(why) => progress.refused(number, &why.to_string()),
        }
    }
    Ok(progress.map_or(0, Progress::finish))
}

fn header(line: &Line<String>) -> Option<Header> {
    serde_json::from_str(line.content.as_ref().ok()?).ok()
}

fn records(source: &Source) -> Result<impl Iterator<Item = Line<Record>>> {
    let lines = source.lines()?.filter(|line| header(line).is_none());
    Ok(lines.map(|line| line.and_then(|text| super::json::parse(&text))))
}

fn check_whole(source: &Source) -> Result<()> {
    let (path, mut lines) = (source.path().display(), source.lines()?);
    let Some(first) = lines.next().as_ref().and_then(header) else {
        bail!("{path} was not written by `flockline export`")
    };
    ensure!(
        first.flockline_export == Header::FORMAT,
        "{path} is in format {}, which needs a later release",
        first.flockline_export
    );
    let is_finished = lines.last().as_ref().and_then(header).is_some_and(|last| last.records.is_some());
    ensure!(is_finished, "{path} is cut short: its export did not finish");
    Ok(())
}
