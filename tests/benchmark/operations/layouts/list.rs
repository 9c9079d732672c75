//! A baseline: one item for each timeline, with a list of up to 800 entries.

use std::cmp::Reverse;
use std::collections::HashMap;

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::types::AttributeValue::{self, S};
use aws_sdk_dynamodb::types::ReturnConsumedCapacity::Total;
use flockline_model::timeline::CAPACITY;
use flockline_model::{Entry, TweetId, UserId};
use itertools::Itertools;

use super::{PAGE, TABLE, TRIM};
use crate::padding;

fn key(reader: UserId) -> HashMap<String, AttributeValue> {
    [("pk".into(), S(format!("list#{reader}"))), ("sk".into(), S("list".into()))].into()
}

pub async fn fill(dynamodb: &Client, reader: UserId, entries: &[Entry]) {
    let length = CAPACITY - TRIM + reader.get() as usize % TRIM;
    let put = dynamodb.put_item().table_name(TABLE).set_item(Some(key(reader)));
    put.item("e", padding::list(&entries[entries.len() - length..])).send().await.unwrap();
}

/// One update cannot both append to a list and remove from it.
pub async fn deliver(dynamodb: &Client, reader: UserId, tweet: Entry, trim: bool) {
    let update = || {
        dynamodb.update_item().table_name(TABLE).set_key(Some(key(reader))).return_consumed_capacity(Total)
    };
    let append = update().update_expression("SET e = list_append(e, :new)");
    append.expression_attribute_values(":new", padding::list(&[tweet])).send().await.unwrap();
    if trim {
        let oldest = (0..TRIM).map(|index| format!("e[{index}]")).join(",");
        update().update_expression(format!("REMOVE {oldest}")).send().await.unwrap();
    }
}

pub async fn newest(dynamodb: &Client, reader: UserId, oldest: TweetId) -> Vec<Entry> {
    let get =
        dynamodb.get_item().table_name(TABLE).set_key(Some(key(reader))).return_consumed_capacity(Total);
    let item = get.send().await.unwrap().item.unwrap();
    let entries =
        item["e"].as_l().unwrap().iter().map(|it| Entry::unpack(it.as_b().unwrap().as_ref()).unwrap());
    entries.filter(|entry| entry.id >= oldest).k_smallest_by_key(PAGE, |entry| Reverse(entry.id)).collect()
}
