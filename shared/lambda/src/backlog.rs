use std::time::SystemTime;

use flockline_model::Queue;
use flockline_store::queues::{self, Received};
use flockline_store::{Result, Store};

use crate::deadline::{ANSWER_TIME, within};

/// Where a consumer finds more jobs when its batch is full. Lambda itself gives more than ten only after a
/// batching window, in which a quiet queue can wait 20 s.
#[derive(Clone)]
pub struct Backlog {
    pub store: Store,
    pub queue: Queue,
    pub most: usize,
}

impl Backlog {
    pub(crate) async fn receive(&self, deadline: SystemTime) -> Vec<Received> {
        // Not for the queue's own timeout: should this invocation die, they would wait minutes.
        let hidden_for = deadline.duration_since(SystemTime::now()).unwrap_or_default() + ANSWER_TIME;
        queues::receive(&self.store, self.queue, self.most, hidden_for).await
    }

    /// Deletes the jobs that succeeded. The others come back by themselves.
    pub(crate) async fn finish(&self, outcomes: impl Iterator<Item = (Received, Result<()>)>) {
        let done = outcomes.filter_map(|(received, outcome)| {
            outcome.inspect_err(|error| tracing::error!(%error, "a job from the backlog failed")).ok()?;
            Some(received.receipt)
        });
        let receipts: Vec<_> = done.collect();
        if let Err(error) = within(ANSWER_TIME / 2, queues::delete(&self.store, self.queue, &receipts)).await
        {
            tracing::warn!(%error, "finished jobs will come again");
        }
    }
}
