//! The one place where the SDK's requests are sent.
//!
//! Their futures are boxed here, or every future above them would carry the SDK's kilobytes of state.

use aws_sdk_dynamodb::error::SdkError;
use aws_sdk_dynamodb::operation as dynamo;
use aws_sdk_dynamodb::types::ReturnConsumedCapacity::Total;
use aws_sdk_sqs::operation as sqs;
use futures::FutureExt;
use futures::future::BoxFuture;

pub(crate) trait Call {
    type Answer;
    type Fault;

    fn call(self) -> BoxFuture<'static, Result<Self::Answer, SdkError<Self::Fault>>>;
}

macro_rules! calls {
    ($($($module:ident)::+ { $builder:ident, $answer:ident, $fault:ident } $(.$setter:ident($value:expr))?;)*) => {$(
        impl Call for $($module)::+::builders::$builder {
            type Answer = $($module)::+::$answer;
            type Fault = $($module)::+::$fault;

            #[inline(never)]
            fn call(self) -> BoxFuture<'static, Result<Self::Answer, SdkError<Self::Fault>>> {
                self$(.$setter($value))?.send().boxed()
            }
        }
    )*};
}

calls! {
    dynamo::batch_get_item { BatchGetItemFluentBuilder, BatchGetItemOutput, BatchGetItemError }
        .return_consumed_capacity(Total);
    dynamo::batch_write_item { BatchWriteItemFluentBuilder, BatchWriteItemOutput, BatchWriteItemError }
        .return_consumed_capacity(Total);
    dynamo::delete_item { DeleteItemFluentBuilder, DeleteItemOutput, DeleteItemError }
        .return_consumed_capacity(Total);
    dynamo::get_item { GetItemFluentBuilder, GetItemOutput, GetItemError }
        .return_consumed_capacity(Total);
    dynamo::put_item { PutItemFluentBuilder, PutItemOutput, PutItemError }
        .return_consumed_capacity(Total);
    dynamo::query { QueryFluentBuilder, QueryOutput, QueryError }
        .return_consumed_capacity(Total);
    dynamo::scan { ScanFluentBuilder, ScanOutput, ScanError };
    dynamo::transact_write_items { TransactWriteItemsFluentBuilder, TransactWriteItemsOutput, TransactWriteItemsError }
        .return_consumed_capacity(Total);
    dynamo::update_item { UpdateItemFluentBuilder, UpdateItemOutput, UpdateItemError }
        .return_consumed_capacity(Total);
    sqs::delete_message_batch { DeleteMessageBatchFluentBuilder, DeleteMessageBatchOutput, DeleteMessageBatchError };
    sqs::receive_message { ReceiveMessageFluentBuilder, ReceiveMessageOutput, ReceiveMessageError };
    sqs::send_message_batch { SendMessageBatchFluentBuilder, SendMessageBatchOutput, SendMessageBatchError };
}
