//! A baseline: one row for each entry, as in AWS's reference design, capped by deleting the oldest.

use std::collections::HashMap;

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::operation::query::builders::QueryFluentBuilder;
use aws_sdk_dynamodb::types::AttributeValue::{self, B, S};
use aws_sdk_dynamodb::types::ReturnConsumedCapacity::Total;
use aws_sdk_dynamodb::types::{DeleteRequest, PutRequest, WriteRequest};
use flockline_model::{Entry, TweetId, UserId};

use super::{PAGE, TABLE, TRIM};

/// No call costs more for there being more rows, so a timeline starts with only enough for a page and a trim.
const FILLED: usize = 2 * TRIM;

fn partition(reader: UserId) -> AttributeValue {
    S(format!("rows#{reader}"))
}

fn row(reader: UserId, entry: &Entry) -> Option<HashMap<String, AttributeValue>> {
    let attributes =
        [("pk", partition(reader)), ("sk", S(entry.id.sortable())), ("e", B(entry.pack().into()))];
    Some(attributes.map(|(name, value)| (name.to_owned(), value)).into())
}

pub async fn fill(dynamodb: &Client, reader: UserId, entries: &[Entry]) {
    let put = |entry| {
        WriteRequest::builder()
            .put_request(PutRequest::builder().set_item(row(reader, entry)).build().unwrap())
    };
    for batch in entries[entries.len() - FILLED..].chunks(TRIM) {
        write(dynamodb, batch.iter().map(|entry| put(entry).build()).collect()).await;
    }
}

pub async fn deliver(dynamodb: &Client, reader: UserId, tweet: Entry, trim: bool) {
    dynamodb
        .put_item()
        .table_name(TABLE)
        .set_item(row(reader, &tweet))
        .return_consumed_capacity(Total)
        .send()
        .await
        .unwrap();
    if trim {
        let oldest = rows(dynamodb, reader, TweetId::MIN).limit(TRIM as i32).projection_expression("pk, sk");
        let keys = oldest.send().await.unwrap().items.unwrap().into_iter();
        let deletes = keys.map(|key| DeleteRequest::builder().set_key(Some(key)).build().unwrap());
        write(
            dynamodb,
            deletes.map(|delete| WriteRequest::builder().delete_request(delete).build()).collect(),
        )
        .await;
    }
}

pub async fn newest(dynamodb: &Client, reader: UserId, oldest: TweetId) -> Vec<Entry> {
    let page =
        rows(dynamodb, reader, oldest).scan_index_forward(false).limit(PAGE as i32).send().await.unwrap();
    page.items().iter().map(|row| Entry::unpack(row["e"].as_b().unwrap().as_ref()).unwrap()).collect()
}

fn rows(dynamodb: &Client, reader: UserId, oldest: TweetId) -> QueryFluentBuilder {
    (dynamodb.query().table_name(TABLE).return_consumed_capacity(Total))
        .key_condition_expression("pk = :reader AND sk >= :oldest")
        .expression_attribute_values(":reader", partition(reader))
        .expression_attribute_values(":oldest", S(oldest.sortable()))
}

async fn write(dynamodb: &Client, batch: Vec<WriteRequest>) {
    dynamodb
        .batch_write_item()
        .request_items(TABLE, batch)
        .return_consumed_capacity(Total)
        .send()
        .await
        .unwrap();
}
