use std::cmp::Reverse;
use std::ops::RangeInclusive;

use flockline_model::Stamp;
use futures::{Stream, stream};
use itertools::Itertools;

use super::{Consistency, Item, Key, Table, attribute_names, string, text};
use crate::call::Call;
use crate::{Error, Pending, Result, Store, map};

/// The items of one partition, from the highest sort key down unless it is told otherwise.
#[derive(Clone)]
pub(crate) struct Query {
    table: Table,
    index: Option<Index>,
    partition: String,
    range: Option<RangeInclusive<String>>,
    consistency: Consistency,
    is_ascending: bool,
}

pub(crate) struct Page {
    pub items: Vec<Item>,
    /// Where the next page starts. Only its absence means the end: a page can be short, or empty.
    pub resume: Option<Item>,
}

impl Query {
    pub fn partition(table: Table, pk: impl ToString, consistency: Consistency) -> Self {
        Self { table, index: None, partition: pk.to_string(), range: None, consistency, is_ascending: false }
    }

    pub fn between(self, range: RangeInclusive<String>) -> Self {
        Self { range: Some(range), ..self }
    }

    pub fn ascending(self) -> Self {
        Self { is_ascending: true, ..self }
    }

    pub fn page<'a>(&'a self, store: &'a Store, limit: usize, resume: Option<Item>) -> Pending<'a, Page> {
        Box::pin(async move {
            store.may_read()?;
            let (partition, sort) = self.index.map_or(("pk", "sk"), |index| (index.partition, index.sort));
            let mut condition = format!("#{partition} = :partition");
            let mut values = Item::from([(":partition".into(), string(&self.partition))]);
            if let Some(range) = &self.range {
                condition += &format!(" AND #{sort} BETWEEN :low AND :high");
                values
                    .extend([(":low".into(), string(range.start())), (":high".into(), string(range.end()))]);
            }
            let request = store
                .dynamo
                .query()
                .table_name(&store.tables[&self.table])
                .set_index_name(self.index.map(|index| index.name.into()))
                .set_expression_attribute_names(attribute_names([condition.as_str()]))
                .key_condition_expression(condition)
                .set_expression_attribute_values(Some(values))
                .scan_index_forward(self.is_ascending)
                .consistent_read(self.consistency == Consistency::Strong)
                .set_limit(limit.try_into().ok())
                .set_exclusive_start_key(resume);
            let answer = request.call(store).await.map_err(|error| Error::from_sdk("Query", error))?;
            Ok(Page { items: answer.items.unwrap_or_default(), resume: answer.last_evaluated_key })
        })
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

    pub fn pages(self, store: &Store, size: usize) -> impl Stream<Item = Result<Vec<Item>>> {
        stream::try_unfold(Some((self, None)), move |next| async move {
            let Some((query, resume)) = next else { return Ok(None) };
            let page = query.page(store, size, resume).await?;
            Ok(Some((page.items, page.resume.map(|resume| (query, Some(resume))))))
        })
    }

    pub async fn all(&self, store: &Store) -> Result<Vec<Item>> {
        self.take(store, usize::MAX).await
    }
}

/// A sparse index whose sort key is a [`Stamp`]: it lists the items that have that attribute, by time.
#[derive(Clone, Copy)]
pub(crate) struct Index {
    pub table: Table,
    pub name: &'static str,
    pub partition: &'static str,
    pub sort: &'static str,
}

impl Index {
    pub async fn newest(
        self,
        store: &Store,
        partition: impl ToString,
        at_most: Stamp,
        limit: usize,
    ) -> Result<Vec<(Stamp, Key)>> {
        let query =
            Query { index: Some(self), ..Query::partition(self.table, partition, Consistency::Eventual) };
        let rows = query.between(Stamp::MIN.sortable()..=at_most.sortable()).take(store, limit).await?;
        rows.iter().map(|row| Ok((text(row, self.sort)?.parse()?, Key::of(self.table, row)?))).collect()
    }

    /// The same for a list in several partitions. Each is first asked for a few times its fair share.
    pub async fn newest_among(
        self,
        store: &Store,
        partitions: &[String],
        at_most: Stamp,
        limit: usize,
    ) -> Result<Vec<(Stamp, Key)>> {
        let ask = |partitions: Vec<_>, limit| {
            let one = move |it| async move { Ok((it, self.newest(store, it, at_most, limit).await?)) };
            map(usize::MAX, partitions.into_iter().map(one))
        };
        let share = (limit / partitions.len().max(1)).saturating_mul(3).saturating_add(4).min(limit);
        let first: Vec<(&String, Vec<(Stamp, Key)>)> = ask(partitions.iter().collect(), share).await?;
        let stamps = first.iter().flat_map(|(_, rows)| rows).map(|(stamp, _)| Reverse(*stamp));
        let oldest_taken = stamps.sorted().nth(limit.saturating_sub(1)).map_or(Stamp::MIN, |it| it.0);
        let (cut_short, whole): (Vec<_>, Vec<_>) = first.into_iter().partition(|(_, rows)| {
            share < limit && rows.get(share - 1).is_some_and(|(stamp, _)| *stamp > oldest_taken)
        });
        let again = ask(cut_short.into_iter().map(|(partition, _)| partition).collect(), limit).await?;
        let rows = whole.into_iter().chain(again).flat_map(|(_, rows)| rows);
        Ok(rows.sorted_by_key(|(stamp, _)| Reverse(*stamp)).take(limit).collect())
    }
}
