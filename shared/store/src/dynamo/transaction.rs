use aws_sdk_dynamodb::operation::transact_write_items::TransactWriteItemsError;

use super::Write;
use crate::call::Call;
use crate::concurrency::Patience;
use crate::{Error, Result, Store};

/// Writes that happen together or not at all. Each conditional one names what its refusal means.
pub(crate) struct Transaction<Refusal>(Vec<(Write, Option<Refusal>)>);

impl<Refusal> Transaction<Refusal> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn with(self, write: Write) -> Self {
        self.with_all([write])
    }

    pub fn with_all(mut self, writes: impl IntoIterator<Item = Write>) -> Self {
        self.0.extend(writes.into_iter().map(|write| (write, None)));
        self
    }

    pub fn unless(mut self, refusal: Refusal, write: Write) -> Self {
        self.0.push((write, Some(refusal)));
        self
    }

    /// The inner error is the first refusal. The SDK's request token makes its own retries harmless.
    pub async fn commit(mut self, store: &Store) -> Result<Result<(), Refusal>> {
        let parts: Vec<_> =
            self.0.iter().map(|(write, _)| write.in_transaction(store)).collect::<Result<_>>()?;
        let mut patience = Patience::new("TransactWriteItems");
        loop {
            let request = store.dynamo.transact_write_items().set_transact_items(Some(parts.clone()));
            let Err(error) = request.call().await else {
                return Ok(Ok(()));
            };
            let Some(TransactWriteItemsError::TransactionCanceledException(cancelled)) =
                error.as_service_error()
            else {
                return Err(Error::from_sdk("TransactWriteItems", error));
            };
            for (reason, (_, refusal)) in cancelled.cancellation_reasons().iter().zip(&mut self.0) {
                match (reason.code(), refusal.is_some()) {
                    (Some("ConditionalCheckFailed"), true) => return Ok(refusal.take().map_or(Ok(()), Err)),
                    (Some(code @ ("ConditionalCheckFailed" | "ValidationError")), _) => {
                        let cause = format!("{code}: {}", reason.message().unwrap_or_default());
                        return Err(Error::Rejected { operation: "TransactWriteItems", cause });
                    }
                    _ => {}
                }
            }
            // What is left is a conflict or throttling, neither of which the SDK retries here.
            patience.pause().await?;
        }
    }
}
