//! The SQS emulator, with two gaps filled: it forgets its messages on restart, and it refuses the
//! `MessageGroupId` that makes a standard queue fair.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{HeaderMap, Response};
use axum::routing::post;
use flockline_template::{ACCOUNT, REGION, Redrive, Template};
use rustack_sqs_core::config::SqsConfig;
use rustack_sqs_core::handler::RustackSqsHandler;
use rustack_sqs_core::provider::RustackSqs;
use rustack_sqs_http::body::SqsResponseBody;
use rustack_sqs_http::dispatch::SqsHandler;
use rustack_sqs_http::response::{error_to_response, json_response};
use rustack_sqs_http::router::resolve_operation;
use rustack_sqs_model::error::SqsError;
use rustack_sqs_model::input::{
    DeleteMessageBatchInput, DeleteMessageInput, PurgeQueueInput, ReceiveMessageInput, SendMessageBatchInput,
    SendMessageInput,
};
use rustack_sqs_model::operations::SqsOperation;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Mutex;

use super::journal::{Entry, Journal};
use crate::data::Data;

const REQUEST_ID: &str = "local";

type Answer = Result<Response<SqsResponseBody>, SqsError>;

#[derive(Clone)]
pub struct DurableSqs {
    sqs: Arc<RustackSqs>,
    address: SocketAddr,
    redrives: Arc<BTreeMap<String, Redrive>>,
    /// Locked from before a send until its entry is written, so that a receive always finds the entry.
    journal: Arc<Mutex<Journal>>,
}

impl DurableSqs {
    pub fn open(address: SocketAddr, data: &Data, template: &Template) -> Result<Self> {
        let config = SqsConfig {
            skip_signature_validation: true,
            default_region: REGION.to_owned(),
            account_id: ACCOUNT.to_owned(),
            host: address.ip().to_string(),
            port: address.port(),
        };
        let queues = template.queues.iter();
        let redrives = queues.filter_map(|(name, queue)| Some((name.clone(), queue.redrive_policy.clone()?)));
        Ok(Self {
            sqs: Arc::new(RustackSqs::new(config)),
            address,
            redrives: Arc::new(redrives.collect()),
            journal: Arc::new(Mutex::new(Journal::open(data).context("cannot open the queues' journal")?)),
        })
    }

    pub fn router(&self) -> axum::Router {
        axum::Router::new().fallback(post(Self::respond)).with_state(self.clone())
    }

    pub async fn restore(&self) -> Result<()> {
        let mut journal = self.journal.lock().await;
        let mut ids = Vec::new();
        for Entry { id, queue, body } in journal.entries()? {
            let queue_url = format!("http://{}/{ACCOUNT}/{queue}", self.address);
            let message = SendMessageInput { queue_url, message_body: body, ..Default::default() };
            match self.sqs.send_message(message).await {
                Ok(sent) => ids.extend(sent.message_id.map(|new_id| (id, new_id))),
                Err(error) => tracing::warn!("a message for {queue} stays in the journal: {error}"),
            }
        }
        Ok(journal.sent_again(ids)?)
    }

    async fn respond(State(this): State<Self>, headers: HeaderMap, body: Bytes) -> Response<Body> {
        let answer = this.dispatch(&headers, body).await;
        answer.unwrap_or_else(|error| error_to_response(&error, REQUEST_ID)).map(Body::new)
    }

    async fn dispatch(&self, headers: &HeaderMap, body: Bytes) -> Answer {
        match resolve_operation(headers)? {
            SqsOperation::SendMessage => self.send(parse(&body)?).await,
            SqsOperation::SendMessageBatch => self.send_batch(parse(&body)?).await,
            SqsOperation::ReceiveMessage => self.receive(parse(&body)?).await,
            SqsOperation::DeleteMessage => self.delete(parse(&body)?).await,
            SqsOperation::DeleteMessageBatch => self.delete_batch(parse(&body)?).await,
            SqsOperation::PurgeQueue => self.purge(parse(&body)?).await,
            other => RustackSqsHandler::new(Arc::clone(&self.sqs)).handle_operation(other, body).await,
        }
    }

    async fn send(&self, mut input: SendMessageInput) -> Answer {
        input.message_group_id = None;
        let mut journal = self.journal.lock().await;
        let output = self.sqs.send_message(input.clone()).await?;
        let message = output.message_id.as_deref().map(|id| (id, input.message_body.as_str()));
        answer(journal.sent(queue_name(&input.queue_url), message), &output)
    }

    async fn send_batch(&self, mut input: SendMessageBatchInput) -> Answer {
        for entry in &mut input.entries {
            entry.message_group_id = None;
        }
        let mut journal = self.journal.lock().await;
        let output = self.sqs.send_message_batch(input.clone()).await?;
        let messages = output.successful.iter().filter_map(|sent| {
            let entry = input.entries.iter().find(|entry| entry.id == sent.id)?;
            Some((sent.message_id.as_str(), entry.message_body.as_str()))
        });
        answer(journal.sent(queue_name(&input.queue_url), messages), &output)
    }

    async fn receive(&self, input: ReceiveMessageInput) -> Answer {
        let redrive = self.redrives.get(queue_name(&input.queue_url));
        let output = self.sqs.receive_message(input).await?;
        let mut journal = self.journal.lock().await;
        let messages = output.messages.iter();
        let receipts =
            messages.filter_map(|got| got.message_id.as_deref().zip(got.receipt_handle.as_deref()));
        answer(journal.received(redrive, receipts), &output)
    }

    async fn delete(&self, input: DeleteMessageInput) -> Answer {
        let output = self.sqs.delete_message(input.clone()).await?;
        answer(self.journal.lock().await.deleted([input.receipt_handle.as_str()]), &output)
    }

    async fn delete_batch(&self, input: DeleteMessageBatchInput) -> Answer {
        let output = self.sqs.delete_message_batch(input.clone()).await?;
        let mut journal = self.journal.lock().await;
        answer(journal.deleted(input.entries.iter().map(|entry| entry.receipt_handle.as_str())), &output)
    }

    async fn purge(&self, input: PurgeQueueInput) -> Answer {
        let mut journal = self.journal.lock().await;
        let output = self.sqs.purge_queue(input.clone()).await?;
        answer(journal.purged(queue_name(&input.queue_url)), &output)
    }
}

fn queue_name(url: &str) -> &str {
    url.rsplit_once('/').map_or(url, |(_, name)| name)
}

fn parse<Input: DeserializeOwned>(body: &[u8]) -> Result<Input, SqsError> {
    serde_json::from_slice(body).map_err(|error| SqsError::invalid_parameter_value(error.to_string()))
}

/// Acknowledges only what the journal has recorded.
fn answer(journaled: rusqlite::Result<()>, output: &impl Serialize) -> Answer {
    journaled.map_err(|error| SqsError::internal_error(format!("cannot write the journal: {error}")))?;
    let json = serde_json::to_vec(output).map_err(|error| SqsError::internal_error(error.to_string()))?;
    Ok(json_response(json, REQUEST_ID))
}
