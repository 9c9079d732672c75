use aws_sdk_dynamodb::operation::transact_write_items::TransactWriteItemsError;
use flockline_model::allowance::Cost;

use super::Write;
use crate::call::Call;
use crate::concurrency::Patience;
use crate::memory::journal::Name;
use crate::{Error, Pending, Result, Store, outbox};

const OPERATION: &str = "TransactWriteItems";
const CONDITION_FAILED: &str = "ConditionalCheckFailed";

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
    pub async fn commit(self, store: &Store) -> Result<Result<(), Refusal>> {
        match self.changes().is_empty() {
            true => self.commit_unannounced(store).await,
            false => outbox::commit(store, self, &[]).await,
        }
    }

    /// What the journal must be told once it has been committed.
    pub fn changes(&self) -> Vec<Name> {
        self.0.iter().filter_map(|(write, _)| write.changes).collect()
    }

    /// For the outbox, which sees to the rest.
    pub async fn commit_unannounced(self, store: &Store) -> Result<Result<(), Refusal>> {
        let (writes, mut refusals): (Vec<_>, Vec<_>) = self.0.into_iter().unzip();
        let Some(refused) = transact(store, writes).await? else { return Ok(Ok(())) };
        let unforeseen = || Error::Rejected { operation: OPERATION, cause: CONDITION_FAILED.into() };
        refusals.get_mut(refused).and_then(Option::take).map(Err).ok_or_else(unforeseen)
    }
}

/// The place of the first write whose condition failed, if one did.
fn transact(store: &Store, writes: Vec<Write>) -> Pending<'_, Option<usize>> {
    Box::pin(async move {
        let parts: Vec<_> = writes.iter().map(|write| write.in_transaction(store)).collect::<Result<_>>()?;
        let mut patience = Patience::new(OPERATION);
        loop {
            let request = store.dynamo.transact_write_items().set_transact_items(Some(parts.clone()));
            let Err(error) = request.call(store).await else { return Ok(None) };
            let Some(TransactWriteItemsError::TransactionCanceledException(cancelled)) =
                error.as_service_error()
            else {
                return Err(Error::from_sdk(OPERATION, error));
            };
            // It is billed as if it had been applied, and reports nothing.
            store.charge(Cost::writes(2.0) * parts.len()).await;
            for (place, reason) in cancelled.cancellation_reasons().iter().enumerate() {
                match reason.code() {
                    Some(CONDITION_FAILED) => return Ok(Some(place)),
                    Some(code @ "ValidationError") => {
                        let cause = format!("{code}: {}", reason.message().unwrap_or_default());
                        return Err(Error::Rejected { operation: OPERATION, cause });
                    }
                    _ => {}
                }
            }
            // What is left is a conflict or throttling, neither of which the SDK retries here.
            patience.pause().await?;
        }
    })
}
