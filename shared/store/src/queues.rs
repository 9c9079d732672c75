//! Sending jobs to SQS.

use std::collections::HashMap;

use aws_sdk_sqs::types::SendMessageBatchRequestEntry;
use flockline_model::{InvalidSetting, Job, Queue, Variables};
use itertools::Itertools;

use crate::call::Call;
use crate::concurrency::Patience;
use crate::{Error, Result, Store, each};

/// The largest job is about 40 KB, so a full batch stays below SQS's limit of 1 MiB.
const MESSAGES_PER_BATCH: usize = 10;
const BATCHES_AT_ONCE: usize = 16;

pub(crate) fn urls(variables: Variables) -> Result<HashMap<Queue, String>, InvalidSetting> {
    let queues = [
        (Queue::Fanout, "FANOUT_QUEUE"),
        (Queue::BulkFanout, "BULK_FANOUT_QUEUE"),
        (Queue::Ingest, "INGEST_QUEUE"),
        (Queue::Tally, "TALLY_QUEUE"),
        (Queue::Push, "PUSH_QUEUE"),
        (Queue::Erase, "ERASE_QUEUE"),
        (Queue::Notify, "NOTIFY_QUEUE"),
        (Queue::Outgoing, "OUTGOING_QUEUE"),
    ];
    queues.into_iter().map(|(queue, variable)| Ok((queue, variables.required(variable)?))).collect()
}

/// Sends each job to all of its queues. After an error, some may have been sent.
pub async fn send(store: &Store, jobs: &[Job]) -> Result<()> {
    let by_queue =
        jobs.iter().flat_map(|job| job.queues().iter().map(move |queue| (*queue, job))).into_group_map();
    let batches =
        by_queue.iter().flat_map(|(queue, jobs)| jobs.chunks(MESSAGES_PER_BATCH).map(|jobs| (*queue, jobs)));
    each(BATCHES_AT_ONCE, batches.map(|(queue, jobs)| send_batch(store, queue, jobs))).await
}

async fn send_batch(store: &Store, queue: Queue, jobs: &[&Job]) -> Result<()> {
    let entry = |(index, job): (usize, &&Job)| {
        let entry =
            SendMessageBatchRequestEntry::builder().id(index.to_string()).message_body(job.to_message()?);
        Ok(entry.set_delay_seconds(job.delay_seconds()).set_message_group_id(job.tenant()).build()?)
    };
    let mut pending: Vec<_> = jobs.iter().enumerate().map(entry).collect::<Result<_>>()?;
    let mut patience = Patience::new("SendMessageBatch");
    loop {
        let request = store
            .sqs
            .send_message_batch()
            .queue_url(&store.queues[&queue])
            .set_entries(Some(pending.clone()));
        let answer = request.call().await.map_err(|error| Error::from_sdk("SendMessageBatch", error))?;
        if let Some(failure) = answer.failed.iter().find(|failure| failure.sender_fault) {
            return Err(Error::Rejected { operation: "SendMessageBatch", cause: failure.code.clone() });
        }
        pending.retain(|entry| answer.failed.iter().any(|failure| failure.id == entry.id));
        if pending.is_empty() {
            return Ok(());
        }
        patience.pause().await?;
    }
}
