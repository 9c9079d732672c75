use std::time::{Duration, SystemTime};

use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use flockline_model::Job;
use flockline_store::{Error, Result};
use futures::{StreamExt, stream};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::Handler;

/// Kept back from the deadline for the answer, without which the whole batch would come again.
const ANSWER_TIME: Duration = Duration::from_secs(1);
const SINGLES_AT_ONCE: usize = 10;

impl Handler {
    /// Gives `consume` a whole batch, so that it can merge the jobs' work. If that fails it is given each job
    /// alone, and only those that fail again are reported: one bad job takes no good one with it.
    pub fn queue<State, Pending>(state: State, consume: fn(State, Vec<Job>) -> Pending) -> Self
    where
        State: Clone + Send + Sync + 'static,
        Pending: Future<Output = Result<()>> + Send + 'static,
    {
        Self::new(move |event, deadline| {
            let state = state.clone();
            async move { Ok(consume_batch(event, deadline, move |jobs| consume(state.clone(), jobs)).await) }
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

async fn consume_batch<Pending>(
    event: SqsEvent,
    deadline: SystemTime,
    consume: impl Fn(Vec<Job>) -> Pending,
) -> SqsBatchResponse
where
    Pending: Future<Output = Result<()>>,
{
    let mut answer = SqsBatchResponse::default();
    let mut jobs = Vec::new();
    for record in event.records {
        let message_id = record.message_id.unwrap_or_default();
        match Job::from_message(&record.body.unwrap_or_default()) {
            Ok(job) => jobs.push((message_id, job)),
            Err(error) => {
                tracing::error!(%error, message_id, "a message is unreadable");
                answer.add_failure(message_id);
            }
        }
    }
    let time_left = || deadline.duration_since(SystemTime::now() + ANSWER_TIME).unwrap_or_default();
    // Half the time is kept for the single tries, or one slow job would fail them all.
    if jobs.len() > 1 {
        match within(time_left() / 2, consume(jobs.iter().map(|(_, job)| job.clone()).collect())).await {
            Ok(()) => return answer,
            Err(error) => tracing::warn!(%error, "a batch failed, so its jobs are tried singly"),
        }
    }
    let singles: Vec<_> =
        jobs.into_iter().map(|(message_id, job)| (message_id, consume(vec![job]))).collect();
    let singles = singles.into_iter().map(|(message_id, work)| async move {
        let error = within(time_left(), work).await.err()?;
        tracing::error!(%error, message_id, "a job failed");
        Some(message_id)
    });
    let failed: Vec<_> =
        stream::iter(singles.collect::<Vec<_>>()).buffer_unordered(SINGLES_AT_ONCE).collect().await;
    failed.into_iter().flatten().for_each(|message_id| answer.add_failure(message_id));
    answer
}

async fn within(time: Duration, work: impl Future<Output = Result<()>>) -> Result<()> {
    let late = |_| Error::Unavailable { operation: "a job", cause: "it ran out of time".into() };
    tokio::time::timeout(time, work).await.map_err(late)?
}
