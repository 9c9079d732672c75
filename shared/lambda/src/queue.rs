use std::fmt::Display;
use std::future::ready;
use std::sync::Arc;
use std::time::SystemTime;

use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use flockline_model::Job;
use flockline_store::{Error, Pending, Result, queues};
use futures::{FutureExt, StreamExt, stream};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::deadline::{ANSWER_TIME, within};
use crate::{Backlog, Handler};

const SINGLES_AT_ONCE: usize = 10;

/// A consumer with its own types hidden, so that the rest of this file is compiled once for all of them.
type Consume = Arc<dyn Fn(Vec<Job>) -> Pending<'static, ()> + Send + Sync>;

impl Handler {
    /// Gives `consume` a whole batch, so that it can merge the jobs' work. If that fails it is given each job
    /// alone, and only those that fail again are reported: one bad job takes no good one with it. A job that is
    /// not of the consumer's `Own` type fails.
    ///
    /// A `backlog` is for work that gets cheaper the more of it is merged.
    pub fn consumer<State, Own, Work>(
        state: State,
        backlog: Option<Backlog>,
        consume: fn(State, Vec<Own>) -> Work,
    ) -> Self
    where
        State: Clone + Send + Sync + 'static,
        Own: TryFrom<Job, Error: Display> + 'static,
        Work: Future<Output = Result<()>> + Send + 'static,
    {
        let consume = move |jobs: Vec<Job>| match jobs.into_iter().map(Own::try_from).collect() {
            Ok(jobs) => consume(state.clone(), jobs).boxed(),
            Err(foreign) => ready(Err(Error::Unreadable(foreign.to_string()))).boxed(),
        };
        Self::batches(backlog, Arc::new(consume))
    }

    fn batches(backlog: Option<Backlog>, consume: Consume) -> Self {
        Self::new(move |event, deadline| {
            consume_event(event, deadline, backlog.clone(), consume.clone()).map(Ok)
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

async fn consume_event(
    event: SqsEvent,
    deadline: SystemTime,
    backlog: Option<Backlog>,
    consume: Consume,
) -> SqsBatchResponse {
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
    let received = match &backlog {
        Some(backlog) => backlog.receive(deadline).await,
        None => Vec::new(),
    };

    let jobs = given.iter().map(|(_, job)| job).chain(received.iter().map(|received| &received.job));
    let mut outcomes = consume_jobs(jobs.cloned().collect(), deadline, consume).await.into_iter();
    for ((message_id, _), outcome) in given.into_iter().zip(outcomes.by_ref()) {
        if let Err(error) = outcome {
            tracing::error!(%error, message_id, "a job failed");
            answer.add_failure(message_id);
        }
    }
    if let Some(backlog) = backlog {
        backlog.finish(received.into_iter().zip(outcomes)).await;
    }
    answer
}

/// Each job's outcome, in order.
async fn consume_jobs(jobs: Vec<Job>, deadline: SystemTime, consume: Consume) -> Vec<Result<()>> {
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
