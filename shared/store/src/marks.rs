//! Which celebrities' feeds a reader merges. It is in the Graph table, and durable: rebuilds leave it alone.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `marks#reader` | `marks` | `authors`, a set, and `version` |

use flockline_model::UserId;
use serde::Deserialize;

use crate::dynamo::{Key, Table, Write, number, string_set};
use crate::{Consistency, Result, Store};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Marks {
    /// The authors whose feeds a reader merges, in order of id. One just unfollowed may still be among them.
    pub authors: Vec<UserId>,
    /// Rises with every write.
    pub version: u32,
}

pub(crate) fn partition(reader: UserId) -> String {
    format!("marks#{reader}")
}

fn key(reader: UserId) -> Key {
    Table::Graph.key(partition(reader), "marks")
}

pub async fn get(store: &Store, reader: UserId, consistency: Consistency) -> Result<Marks> {
    let mut marks: Marks = store.get(&key(reader), consistency).await?.unwrap_or_default();
    marks.authors.sort_unstable();
    Ok(marks)
}

pub async fn set(store: &Store, reader: UserId, author: UserId, marked: bool) -> Result<()> {
    let change = if marked {
        "ADD #version :one, #authors :author"
    } else {
        "ADD #version :one DELETE #authors :author"
    };
    Write::update(key(reader), change)
        .bind(":author", string_set([author]))
        .bind(":one", number(1))
        .apply(store)
        .await
        .map(drop)
}
