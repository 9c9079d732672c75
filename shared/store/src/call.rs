//! The one place where the SDK's requests are sent, and what they cost is counted.
//!
//! Their futures are boxed here, or every future above them would carry the SDK's kilobytes of state.

use aws_sdk_dynamodb::error::{ProvideErrorMetadata, SdkError};
use aws_sdk_dynamodb::operation as dynamo;
use aws_sdk_dynamodb::types::ConsumedCapacity;
use aws_sdk_dynamodb::types::ReturnConsumedCapacity::Total;
use aws_sdk_sqs::operation as sqs;
use flockline_model::allowance::Cost;
use futures::FutureExt;
use futures::future::BoxFuture;

use crate::Store;

pub(crate) trait Call {
    type Answer;
    type Fault;

    fn call(self, store: &Store) -> BoxFuture<'_, Result<Self::Answer, SdkError<Self::Fault>>>;
}

macro_rules! calls {
    ($($($module:ident)::+ { $builder:ident, $answer:ident, $fault:ident } $(=> $kind:path)?;)*) => {$(
        impl Call for $($module)::+::builders::$builder {
            type Answer = $($module)::+::$answer;
            type Fault = $($module)::+::$fault;

            #[inline(never)]
            fn call(self, store: &Store) -> BoxFuture<'_, Result<Self::Answer, SdkError<Self::Fault>>> {
                async move {
                    let (outcome, cost) = calls!(@send self $(, $kind)?);
                    store.charge(Cost { calls: 1, ..cost }).await;
                    outcome
                }
                .boxed()
            }
        }
    )*};
    (@send $request:ident) => {
        ($request.send().await, Cost::default())
    };
    (@send $request:ident, $kind:path) => {{
        let outcome = $request.return_consumed_capacity(Total).send().await;
        let units = match &outcome {
            Ok(answer) => consumed(answer.consumed_capacity()),
            Err(error) => refused(error.code()),
        };
        (outcome, $kind(units))
    }};
}

calls! {
    dynamo::batch_get_item { BatchGetItemFluentBuilder, BatchGetItemOutput, BatchGetItemError } => Cost::reads;
    dynamo::batch_write_item { BatchWriteItemFluentBuilder, BatchWriteItemOutput, BatchWriteItemError } => Cost::writes;
    dynamo::delete_item { DeleteItemFluentBuilder, DeleteItemOutput, DeleteItemError } => Cost::writes;
    dynamo::get_item { GetItemFluentBuilder, GetItemOutput, GetItemError } => Cost::reads;
    dynamo::put_item { PutItemFluentBuilder, PutItemOutput, PutItemError } => Cost::writes;
    dynamo::query { QueryFluentBuilder, QueryOutput, QueryError } => Cost::reads;
    dynamo::scan { ScanFluentBuilder, ScanOutput, ScanError } => Cost::reads;
    dynamo::transact_write_items { TransactWriteItemsFluentBuilder, TransactWriteItemsOutput, TransactWriteItemsError }
        => Cost::writes;
    dynamo::update_item { UpdateItemFluentBuilder, UpdateItemOutput, UpdateItemError } => Cost::writes;
    sqs::delete_message_batch { DeleteMessageBatchFluentBuilder, DeleteMessageBatchOutput, DeleteMessageBatchError };
    sqs::receive_message { ReceiveMessageFluentBuilder, ReceiveMessageOutput, ReceiveMessageError };
    sqs::send_message_batch { SendMessageBatchFluentBuilder, SendMessageBatchOutput, SendMessageBatchError };
}

fn consumed<'a>(tables: impl IntoIterator<Item = &'a ConsumedCapacity>) -> f64 {
    tables.into_iter().filter_map(ConsumedCapacity::capacity_units).sum()
}

/// A write whose condition fails is billed, but reports nothing. This is the least that it can have cost.
fn refused(code: Option<&str>) -> f64 {
    if code == Some("ConditionalCheckFailedException") { 1.0 } else { 0.0 }
}
