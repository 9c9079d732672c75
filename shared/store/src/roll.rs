//! A set of ids, as the rows of one partition of the Graph table.

use std::marker::PhantomData;
use std::str::FromStr;

use flockline_model::InvalidId;

use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, Table, Write, text};
use crate::{Result, Store};

pub(crate) struct Roll<Id> {
    partition: String,
    members: PhantomData<fn() -> Id>,
}

impl<Id: ToString + FromStr<Err = InvalidId>> Roll<Id> {
    pub fn named(partition: String) -> Self {
        Self { partition, members: PhantomData }
    }

    pub fn key(&self, id: Id) -> Key {
        Table::Graph.key(&self.partition, format!("{:0>19}", id.to_string()))
    }

    pub fn add(&self, id: Id) -> Write {
        Write::put(self.key(id), Item::new())
    }

    pub fn remove(&self, id: Id) -> Write {
        Write::delete(self.key(id))
    }

    /// Up to `limit` ids from `at_most` down, read strongly.
    pub async fn list(&self, store: &Store, at_most: Id, limit: usize) -> Result<Vec<Id>> {
        let query = Query::partition(Table::Graph, &self.partition, Strong)
            .between("0".into()..=self.key(at_most).sk);
        query.take(store, limit).await?.iter().map(|row| Ok(text(row, "sk")?.parse()?)).collect()
    }
}
