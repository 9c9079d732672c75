use std::collections::HashMap;

use aws_sdk_dynamodb::types::{DeleteRequest, KeysAndAttributes, PutRequest, WriteRequest};
use itertools::Itertools;
use serde::de::DeserializeOwned;

use super::{Consistency, Item, Key, Table, from_item};
use crate::call::Call;
use crate::concurrency::Patience;
use crate::{Error, Pending, Result, Store, each, map};

const KEYS_PER_GET: usize = 100;
const ITEMS_PER_WRITE: usize = 25;
const BATCHES_AT_ONCE: usize = 16;

impl Store {
    pub(crate) async fn get<T: DeserializeOwned>(
        &self,
        key: &Key,
        consistency: Consistency,
    ) -> Result<Option<T>> {
        self.get_item(key, consistency).await?.map(from_item).transpose()
    }

    pub(crate) fn get_item<'a>(
        &'a self,
        key: &'a Key,
        consistency: Consistency,
    ) -> Pending<'a, Option<Item>> {
        Box::pin(async move {
            self.may_read()?;
            let request =
                self.dynamo.get_item().table_name(&self.tables[&key.table]).set_key(Some(key.attributes()));
            let answer = request.consistent_read(consistency == Consistency::Strong).call(self).await;
            Ok(answer.map_err(|error| Error::from_sdk("GetItem", error))?.item)
        })
    }

    /// The items that exist. Keys may repeat, and may be of several tables.
    pub(crate) fn get_all(
        &self,
        keys: Vec<Key>,
        consistency: Consistency,
    ) -> Pending<'_, HashMap<Key, Item>> {
        Box::pin(async move {
            let keys: Vec<_> = keys.iter().unique().collect();
            let batches = keys.chunks(KEYS_PER_GET).map(|keys| self.get_batch(keys, consistency));
            Ok(map(BATCHES_AT_ONCE, batches).await?.into_iter().flatten().collect())
        })
    }

    async fn get_batch(&self, keys: &[&Key], consistency: Consistency) -> Result<Vec<(Key, Item)>> {
        let mut tables = HashMap::new();
        let mut pending = HashMap::new();
        for (table, keys) in keys.iter().map(|key| (key.table, key.attributes())).into_group_map() {
            let wanted = KeysAndAttributes::builder().set_keys(Some(keys));
            pending.insert(self.tables[&table].clone(), wanted.build()?);
            tables.insert(self.tables[&table].as_str(), table);
        }
        let (mut found, mut patience) = (Vec::new(), Patience::new("BatchGetItem"));
        loop {
            self.may_read()?;
            let asked: usize = pending.values().map(|wanted| wanted.keys.len()).sum();
            pending
                .values_mut()
                .for_each(|wanted| wanted.consistent_read = Some(consistency == Consistency::Strong));
            let request = self.dynamo.batch_get_item().set_request_items(Some(pending));
            let answer = request.call(self).await;
            let answer = answer.map_err(|error| Error::from_sdk("BatchGetItem", error))?;
            for (name, items) in answer.responses.unwrap_or_default() {
                let table = *tables
                    .get(name.as_str())
                    .ok_or(Error::Unreadable(format!("{name} answered unasked")))?;
                for item in items {
                    found.push((Key::of(table, &item)?, item));
                }
            }
            pending = answer.unprocessed_keys.unwrap_or_default();
            match pending.values().map(|wanted| wanted.keys.len()).sum::<usize>() {
                0 => return Ok(found),
                left if left * 2 <= asked => {}
                _ => patience.pause().await?,
            }
        }
    }

    /// Not atomic, and not conditional. No key may come twice.
    pub(crate) async fn put_all(&self, table: Table, items: Vec<(Key, Item)>) -> Result<()> {
        let put = |(key, mut item): (Key, Item)| {
            item.extend(key.attributes());
            Ok(WriteRequest::builder()
                .put_request(PutRequest::builder().set_item(Some(item)).build()?)
                .build())
        };
        self.write_all(table, items.into_iter().map(put).collect::<Result<_>>()?).await
    }

    pub(crate) async fn delete_all(&self, table: Table, keys: Vec<Key>) -> Result<()> {
        let delete = |key: &Key| {
            let request = DeleteRequest::builder().set_key(Some(key.attributes())).build()?;
            Ok(WriteRequest::builder().delete_request(request).build())
        };
        self.write_all(table, keys.iter().unique().map(delete).collect::<Result<_>>()?).await
    }

    fn write_all(&self, table: Table, requests: Vec<WriteRequest>) -> Pending<'_, ()> {
        Box::pin(async move {
            each(
                BATCHES_AT_ONCE,
                requests.chunks(ITEMS_PER_WRITE).map(|batch| self.write_batch(table, batch.to_vec())),
            )
            .await
        })
    }

    async fn write_batch(&self, table: Table, mut pending: Vec<WriteRequest>) -> Result<()> {
        let mut patience = Patience::new("BatchWriteItem");
        loop {
            let request = self.dynamo.batch_write_item().request_items(&self.tables[&table], pending);
            let answer = request.call(self).await;
            let answer = answer.map_err(|error| Error::from_sdk("BatchWriteItem", error))?;
            pending = answer.unprocessed_items.unwrap_or_default().into_values().flatten().collect();
            if pending.is_empty() {
                return Ok(());
            }
            patience.pause().await?;
        }
    }
}
