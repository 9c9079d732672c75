//! Sends a file's records several at a time, with the outcome of sending them one by one.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use futures::{StreamExt, stream};
use tokio_util::sync::CancellationToken;

use super::destination::Destination;
use super::failure::Failure;
use super::mend::{Change, MendLog};
use super::name::Name;
use super::progress::Progress;
use super::source::{Line, Source};

/// What the user should know about a record that was accepted.
pub enum Remark {
    Note(String),
    Mended(Change),
}

pub trait Record {
    const PLURAL: &str;

    /// The names that this record takes. Of two records that claim one, the earlier goes first.
    fn claims(&self) -> Vec<Name> {
        Vec::new()
    }

    /// A name that an earlier record must have finished taking.
    fn needs(&self) -> Option<Name> {
        None
    }

    async fn send(self, destination: &Destination) -> Result<Vec<Remark>, Failure>;
}

pub struct Pipeline<'a> {
    pub destination: &'a Destination,
    pub concurrency: NonZeroUsize,
    pub log: &'a MendLog,
}

impl Pipeline<'_> {
    /// Returns how many records were refused.
    pub async fn import<R: Record>(
        &self,
        source: &Source,
        records: impl Iterator<Item = Line<R>>,
    ) -> anyhow::Result<u64> {
        let mut progress = Progress::start(R::PLURAL, source).grouping(self.destination.is_rehearsal());
        let mut turns = Turns::default();
        let sends = records.map(|Line { number, content }| {
            let send = content.map(|record| turns.queue(record, self.destination));
            async move {
                match send {
                    Ok(send) => (number, send.await),
                    Err(reason) => (number, Err(Failure::Record(reason))),
                }
            }
        });

        let mut outcomes = stream::iter(sends).buffer_unordered(self.concurrency.get());
        while let Some((number, outcome)) = outcomes.next().await {
            match outcome {
                Ok(remarks) => {
                    for remark in remarks {
                        match remark {
                            Remark::Note(note) => progress.tell(number, &note),
                            Remark::Mended(change) => self.log.write(source.path(), number, change)?,
                        }
                    }
                    progress.accepted();
                }
                Err(Failure::Record(reason)) => progress.refused(number, &reason),
                Err(Failure::Server(error)) => {
                    progress.finish();
                    let place = format!("{}:{number}", source.path().display());
                    anyhow::bail!("stopped at {place}: {error}\nRunning the same command again is safe.");
                }
            }
        }
        Ok(progress.finish())
    }
}

/// For each name claimed by a record in flight, a token that is cancelled when the last such record ends.
#[derive(Default)]
struct Turns(HashMap<Name, CancellationToken>);

impl Turns {
    /// A record waits only for earlier ones, which are already in flight, so none waits forever.
    fn queue<'a, R: Record>(
        &mut self,
        record: R,
        destination: &'a Destination,
    ) -> impl Future<Output = Result<Vec<Remark>, Failure>> + use<'a, R> {
        self.0.retain(|_, ended| !ended.is_cancelled());
        let ended = CancellationToken::new();
        let mut earlier = Vec::from_iter(record.needs().and_then(|name| self.0.get(&name).cloned()));
        earlier.extend(record.claims().into_iter().filter_map(|name| self.0.insert(name, ended.clone())));

        async move {
            let _turn = ended.drop_guard();
            for record in earlier {
                record.cancelled().await;
            }
            record.send(destination).await
        }
    }
}
