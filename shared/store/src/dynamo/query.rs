use std::ops::RangeInclusive;

use super::{Consistency, Item, Table, attribute_names, string};
use crate::call::Call;
use crate::{Error, Result, Store};

/// The items of one partition, from the highest sort key down.
#[derive(Clone)]
pub(crate) struct Query {
    table: Table,
    index: Option<&'static str>,
    partition: (&'static str, String),
    range: Option<RangeInclusive<String>>,
    consistency: Consistency,
}

pub(crate) struct Page {
    pub items: Vec<Item>,
    /// Where the next page starts. Only its absence means the end: a page can be short, or empty.
    pub resume: Option<Item>,
}

impl Query {
    pub fn partition(table: Table, pk: impl ToString, consistency: Consistency) -> Self {
        Self { table, index: None, partition: ("pk", pk.to_string()), range: None, consistency }
    }

    /// Each index is named after its sort key.
    pub fn index(table: Table, index: &'static str, partition: (&'static str, String)) -> Self {
        Self { table, index: Some(index), partition, range: None, consistency: Consistency::Eventual }
    }

    pub fn between(self, range: RangeInclusive<String>) -> Self {
        Self { range: Some(range), ..self }
    }

    pub async fn page(&self, store: &Store, limit: usize, resume: Option<Item>) -> Result<Page> {
        let mut condition = format!("#{} = :partition", self.partition.0);
        let mut values = Item::from([(":partition".into(), string(&self.partition.1))]);
        if let Some(range) = &self.range {
            condition += &format!(" AND #{} BETWEEN :low AND :high", self.index.unwrap_or("sk"));
            values.extend([(":low".into(), string(range.start())), (":high".into(), string(range.end()))]);
        }
        let request = store
            .dynamo
            .query()
            .table_name(&store.tables[&self.table])
            .set_index_name(self.index.map(String::from))
            .set_expression_attribute_names(attribute_names([condition.as_str()]))
            .key_condition_expression(condition)
            .set_expression_attribute_values(Some(values))
            .scan_index_forward(false)
            .consistent_read(self.consistency == Consistency::Strong)
            .set_limit(limit.try_into().ok())
            .set_exclusive_start_key(resume);
        let answer = request.call().await.map_err(|error| Error::from_sdk("Query", error))?;
        Ok(Page { items: answer.items.unwrap_or_default(), resume: answer.last_evaluated_key })
    }

    /// The first `limit` items. Fewer means that there are no more.
    pub async fn take(&self, store: &Store, limit: usize) -> Result<Vec<Item>> {
        let mut page = self.page(store, limit, None).await?;
        let mut items = page.items;
        while page.resume.is_some() && items.len() < limit {
            page = self.page(store, limit - items.len(), page.resume).await?;
            items.append(&mut page.items);
        }
        Ok(items)
    }

    pub async fn all(&self, store: &Store) -> Result<Vec<Item>> {
        self.take(store, usize::MAX).await
    }
}
