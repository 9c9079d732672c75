use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};

use super::{Item, Key, Table};
use crate::call::Call;
use crate::{Error, Result, Store};

impl Store {
    /// Every item of a table. It is for the operator's commands, and for the outbox, which is nearly empty.
    pub(crate) fn scan(&self, table: Table) -> BoxStream<'_, Result<Item>> {
        self.scan_after(table, None)
    }

    /// The items that come after `start`, which need not exist.
    pub(crate) fn scan_after(&self, table: Table, start: Option<Key>) -> BoxStream<'_, Result<Item>> {
        let pages = stream::try_unfold(Some(start.as_ref().map(Key::attributes)), move |resume| async move {
            let Some(resume) = resume else { return Ok::<_, Error>(None) };
            let request = self.dynamo.scan().table_name(&self.tables[&table]).consistent_read(true);
            let page = request
                .set_exclusive_start_key(resume)
                .call(self)
                .await
                .map_err(|error| Error::from_sdk("Scan", error))?;
            Ok(Some((
                stream::iter(page.items.unwrap_or_default()).map(Ok),
                page.last_evaluated_key.map(Some),
            )))
        });
        pages.try_flatten().boxed()
    }
}
