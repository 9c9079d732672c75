use std::time::{Duration, SystemTime};

use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use flockline_model::Job;
use flockline_store::{Error, Result, queues};
use futures::{FutureExt, StreamExt, stream};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::{Backlog, Handler};

/// Kept back from the deadline for the answer, without which the whole batch would come again.
pub(crate) const ANSWER_TIME: Duration = Duration::from_secs(1);
const SINGLES_AT_ONCE: usize = 10;

impl Handler {
    /// Gives `consume` a whole batch, so that it can merge the jobs' work. If that fails it is given each job
    /// alone, and only those that fail again are reported: one bad job takes no good one with it.
    pub fn queue<State, Pending>(state: State, consume: fn(State, Vec<Job>) -> Pending) -> Self
    where
        State: Clone + Send + Sync + 'static,
        Pending: Future<Output = Result<()>> + Send + 'static,
    {
        Self::queue_with_backlog(state, None, consume)
    }

    /// As [`Handler::queue`], for work that gets cheaper the more of it is merged.
    pub fn queue_with_backlog<State, Pending>(
        state: State,
        backlog: Option<Backlog>,
        consume: fn(State, Vec<Job>) -> Pending,
    ) -> Self
    where
        State: Clone + Send + Sync + 'static,
        Pending: Future<Output = Result<()>> + Send + 'static,
    {
        Self::new(move |event, deadline| {
            let state = state.clone();
            consume_event(event, deadline, backlog.clone(), move |jobs| consume(state.clone(), jobs)).map(Ok)
        })
    }

    /// For a function with two triggers: SQS's events go to this handler, and all others to `other`.
    pub fn or(self, other: Self) -> Self {
        #[derive(Deserialize)]
        struct Probe {
            #[serde(rename = "Records")]
            records: Option<IgnoredAny>,
        }

        Self::new(move |event: Box<RawValue>, deadline| {
            let is_batch =
                serde_json::from_str(event.get()).is_ok_and(|probe: Probe| probe.records.is_some());
            let handler = if is_batch { self.clone() } else { other.clone() };
            async move { Ok(RawValue::from_string(handler.invoke(event.get(), deadline).await?)?) }
        })
    }
}

async fn consume_event<Pending>(
    event: SqsEvent,
    deadline: SystemTime,
    backlog: Option<Backlog>,
    consume: impl Fn(Vec<Job>) -> Pending,
) -> SqsBatchResponse
where
    Pending: Future<Output = Result<()>>,
{
    let mut answer = SqsBatchResponse::default();
    let backlog = backlog.filter(|_| event.records.len() >= queues::MESSAGES_PER_BATCH);
    let mut given = Vec::new();
    for record in event.records {
        let message_id = record.message_id.unwrap_or_default();
        match Job::from_message(&record.body.unwrap_or_default()) {
            Ok(job) => given.push((message_id, job)),
            Err(error) => {
                tracing::error!(%error, message_id, "a message is unreadable");
                answer.add_failure(message_id);
            }
        }
    }
    let taken = match &backlog {
        Some(backlog) => backlog.take(deadline).await,
        None => Vec::new(),
    };

    let jobs = given.iter().map(|(_, job)| job).chain(taken.iter().map(|taken| &taken.job));
    let mut outcomes = consume_jobs(jobs.cloned().collect(), deadline, consume).await.into_iter();
    for ((message_id, _), outcome) in given.into_iter().zip(outcomes.by_ref()) {
        if let Err(error) = outcome {
            tracing::error!(%error, message_id, "a job failed");
            answer.add_failure(message_id);
        }
    }
    if let Some(backlog) = backlog {
        backlog.finish(taken.into_iter().zip(outcomes)).await;
    }
    answer
}

/// Each job's outcome, in order.
async fn consume_jobs<Pending>(
    jobs: Vec<Job>,
    deadline: SystemTime,
    consume: impl Fn(Vec<Job>) -> Pending,
) -> Vec<Result<()>>
where
    Pending: Future<Output = Result<()>>,
{
    let time_left = || deadline.duration_since(SystemTime::now() + ANSWER_TIME).unwrap_or_default();
    // Half the time is kept for the single tries, or one slow job would fail them all.
    if jobs.len() > 1 {
        match within(time_left() / 2, consume(jobs.clone())).await {
            Ok(()) => return jobs.iter().map(|_| Ok(())).collect(),
            Err(error) => tracing::warn!(%error, "a batch failed, so its jobs are tried singly"),
        }
    }
    let singles = jobs.into_iter().map(|job| consume(vec![job])).enumerate();
    let singles = singles.map(|(index, work)| async move { (index, within(time_left(), work).await) });
    let mut outcomes: Vec<_> =
        stream::iter(singles.collect::<Vec<_>>()).buffer_unordered(SINGLES_AT_ONCE).collect().await;
    outcomes.sort_by_key(|(index, _)| *index);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

pub(crate) async fn within(time: Duration, work: impl Future<Output = Result<()>>) -> Result<()> {
    tokio::time::timeout(time, work).await.map_err(|_| Error::late("a job"))?
}
