//! Drives a [`Merge`] over partitions whose rows are entries, sorted by id.

use std::cmp::Reverse;
use std::sync::Arc;

use flockline_model::merge::{Merge, Node, Step};
use flockline_model::{Entry, TweetId, Via, Window};

use crate::dynamo::{Item, Page, Query, Table, binary, text};
use crate::{Consistency, Error, Pending, Result, Store, map};

const QUERIES_AT_ONCE: usize = 64;
const LARGEST_PAGE: usize = 1000;

/// Says which rows of a page are worth merging.
type Sieve = Arc<dyn Fn(&Entry, &Item) -> bool + Send + Sync>;

pub(crate) fn row(entry: &Entry) -> Item {
    Item::from([("e".into(), binary(entry.pack()))])
}

pub(crate) fn entry_in(row: &Item) -> Result<Entry> {
    let packed = row.get("e").and_then(|value| value.as_b().ok());
    Ok(Entry::unpack(packed.ok_or_else(|| Error::Unreadable("a row lacks its entry".into()))?.as_ref())?)
}

pub(crate) enum List {
    Stored {
        table: Table,
        pk: String,
        page: usize,
        via: Via,
        /// Where the last page ended.
        rest: Option<TweetId>,
    },
    Known(Entry),
}

impl List {
    pub fn stored(table: Table, pk: String, page: usize) -> Self {
        Self::Stored { table, pk, page, via: Via::Author, rest: None }
    }

    /// Has its entries say that they came that way.
    pub fn via(mut self, way: Via) -> Self {
        if let Self::Stored { via, .. } = &mut self {
            *via = way;
        }
        self
    }

    /// The next page, and the highest id that a page after it could hold.
    async fn next_page(
        &mut self,
        store: &Store,
        wanted: Window,
        consistency: Consistency,
        sieve: &Sieve,
    ) -> Result<(Vec<Entry>, Option<TweetId>)> {
        let (table, pk, page, via, rest) = match self {
            Self::Known(_) => return Ok((Vec::new(), None)),
            Self::Stored { table, pk, page, via, rest } => (*table, pk, page, *via, rest),
        };
        // A list that is being read through gets longer pages. One that is being skipped through does not.
        if *rest == Some(wanted.newest) {
            *page = (*page * 2).min(LARGEST_PAGE);
        }
        let query = Query::partition(table, &pk, consistency);
        let may_trail =
            table == Table::Index && consistency == Consistency::Eventual && !store.settings.trail.is_zero();
        let answer = if may_trail && wanted.newest == TweetId::MAX {
            newest_postings(store, pk, query.page(store, *page, None)).await?
        } else {
            let query = query.between(wanted.oldest.sortable()..=wanted.newest.sortable());
            query.page(store, *page, None).await?.into()
        };
        let resume = answer.resume.as_ref().map(|key| Ok::<_, Error>(text(key, "sk")?.parse::<TweetId>()?));
        *rest = resume.transpose()?.map(TweetId::previous).filter(|rest| *rest >= wanted.oldest);
        let is_wanted = |entry: &Entry, row| entry.id >= wanted.oldest && sieve(entry, row);
        let rows = answer
            .items
            .iter()
            .map(|row| Ok(Some(Entry { via, ..entry_in(row)? }).filter(|entry| is_wanted(entry, row))));
        Ok((rows.filter_map(Result::transpose).collect::<Result<_>>()?, *rest))
    }
}

async fn newest_postings(store: &Store, list: &String, read: Pending<'_, Page>) -> Result<Arc<Page>> {
    if let Some(page) = store.index.newest.get(list) {
        return Ok(page);
    }
    let page = Arc::new(read.await?);
    store.index.newest.insert(list.clone(), Arc::clone(&page));
    Ok(page)
}

/// Several stored lists read as one, newest first.
pub struct Lists {
    store: Store,
    merge: Merge,
    lists: Vec<List>,
    consistency: Consistency,
    queries_left: usize,
    sieve: Sieve,
    /// Where the next page starts once these have ended.
    unread: Option<TweetId>,
}

impl Lists {
    pub(crate) fn new(
        store: &Store,
        root: Node,
        lists: Vec<List>,
        window: Window,
        consistency: Consistency,
    ) -> Self {
        let mut merge = Merge::new(root, lists.len(), window);
        for (index, list) in lists.iter().enumerate() {
            if let List::Known(entry) = list {
                merge.supply(index, vec![*entry], None);
            }
        }
        Self {
            store: store.clone(),
            merge,
            lists,
            consistency,
            queries_left: usize::MAX,
            sieve: Arc::new(|_, _| true),
            unread: None,
        }
    }

    pub(crate) fn sifted(self, sieve: Sieve) -> Self {
        Self { sieve, ..self }
    }

    /// Stops after this many queries beyond the first of each list.
    pub fn with_budget(self, queries: usize) -> Self {
        Self { queries_left: self.lists.len() + queries, ..self }
    }

    /// Stops after this many queries in all, which must be enough for the first of each list.
    pub(crate) fn within(self, queries: usize) -> Self {
        Self { queries_left: queries, ..self }
    }

    /// Leaves `unread` and all below it to another page.
    pub(crate) fn above(mut self, unread: Option<TweetId>) -> Self {
        if let Some(unread) = unread {
            self.merge.stop_at(unread.next());
        }
        Self { unread, ..self }
    }

    /// The next `count` entries that `keep` accepts. Fewer means that the lists or the budget ran out.
    pub async fn take(
        &mut self,
        count: usize,
        keep: impl FnMut(&Entry) -> bool + Send,
    ) -> Result<Vec<Entry>> {
        self.take_down_to(TweetId::MIN, count, keep).await
    }

    /// Like [`Self::take`], but it fetches no page for the sake of what is older than `oldest`.
    pub async fn take_down_to(
        &mut self,
        oldest: TweetId,
        count: usize,
        mut keep: impl FnMut(&Entry) -> bool + Send,
    ) -> Result<Vec<Entry>> {
        let mut taken = Vec::new();
        while taken.len() < count {
            match self.merge.peek() {
                step if step.ceiling() < Some(oldest) => break,
                Step::Found(entry) => {
                    self.merge.pass(entry.id);
                    taken.extend(Some(entry).filter(&mut keep));
                }
                Step::Blocked { lists, .. } if self.queries_left > 0 => self.fetch(lists).await?,
                Step::Blocked { .. } | Step::Done => break,
            }
        }
        Ok(taken)
    }

    /// The highest id that may still come, or `None` at the end.
    pub fn rest(&mut self) -> Option<TweetId> {
        self.merge.peek().ceiling().or(self.unread)
    }

    fn fetch(&mut self, mut blocked: Vec<usize>) -> Pending<'_, ()> {
        Box::pin(async move {
            // Those that hold up the most go first.
            blocked.sort_by_key(|list| Reverse(self.merge.wanted(*list).newest));
            blocked.truncate(self.queries_left);
            self.queries_left -= blocked.len();
            blocked.sort_unstable();
            let (store, merge, consistency, sieve) =
                (&self.store, &self.merge, self.consistency, &self.sieve);
            let lists =
                self.lists.iter_mut().enumerate().filter(|(index, _)| blocked.binary_search(index).is_ok());
            let pages = lists.map(|(index, list)| async move {
                Ok((index, list.next_page(store, merge.wanted(index), consistency, sieve).await?))
            });
            for (index, (entries, rest)) in map(QUERIES_AT_ONCE, pages).await? {
                self.merge.supply(index, entries, rest);
            }
            Ok(())
        })
    }
}
