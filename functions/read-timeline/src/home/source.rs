//! The candidates for a page of home: the cache down to its floor, then the authors' own timelines.

use flockline_api::{Exclude, Reader, Source};
use flockline_model::timeline::{HomeView, Watermark};
use flockline_model::visibility::Surface;
use flockline_model::{Entry, TweetId, UserId, Window};
use flockline_store::Consistency::Eventual;
use flockline_store::{Lists, Result, Store, feeds, graph};
use serde::{Deserialize, Serialize};

use super::cached;
use crate::QUERY_BUDGET;

/// What a page token holds.
#[derive(Serialize, Deserialize)]
pub struct Place {
    at_most: TweetId,
    /// The newest id, and the positions, when the first page was read.
    top: TweetId,
    first_page: Watermark,
}

pub struct Home {
    store: Store,
    owner: UserId,
    exclude: Exclude,
    view: HomeView,
    /// What has not been selected yet.
    window: Window,
    top: TweetId,
    pub first_page: Watermark,
    below_floor: Option<Lists>,
}

impl Home {
    pub async fn open(
        store: &Store,
        owner: UserId,
        place: Option<Place>,
        window: Window,
        exclude: Exclude,
    ) -> Result<Self> {
        let timelines = cached::timelines(store, owner).await?;
        let timelines: Vec<_> = timelines.iter().map(AsRef::as_ref).collect();
        let Place { at_most, top, first_page } = place.unwrap_or_else(|| Place {
            at_most: TweetId::MAX,
            top: timelines
                .iter()
                .filter_map(|timeline| Some(timeline.entries.first()?.entry.id))
                .max()
                .unwrap_or_default(),
            first_page: Watermark::new(
                timelines.iter().map(|timeline| (timeline.head.epoch, timeline.end())),
            ),
        });
        let view = HomeView::merge(&timelines, &first_page, top, |entry| exclude.keeps(entry));
        let (store, window) = (store.clone(), window.at_most(at_most));
        Ok(Self { store, owner, exclude, view, window, top, first_page, below_floor: None })
    }

    pub fn place(&self, at_most: TweetId) -> Place {
        Place { at_most, top: self.top, first_page: self.first_page.clone() }
    }

    /// The part of the window that the cache cannot answer for.
    fn uncached(&self) -> Option<Window> {
        Some(self.window.at_most(self.view.floor))
            .filter(|window| window.newest > TweetId::MIN && !window.is_empty())
    }

    async fn open_authors(&self, window: Window, expected: usize) -> Result<Lists> {
        let edges = graph::edges_from(&self.store, self.owner, Eventual).await?;
        let heard = edges.into_iter().filter(|(_, edge)| edge.follows() && edge.muting.is_none());
        let authors: Vec<_> = heard.map(|(author, _)| author).chain([self.owner]).collect();
        Ok(feeds::merged(&self.store, &authors, window, expected, Eventual)
            .with_budget(QUERY_BUDGET + authors.len()))
    }
}

impl Source for Home {
    fn surface(&self) -> Surface {
        Surface::Home
    }

    async fn select(&mut self, count: usize, reader: &Reader) -> Result<Vec<Entry>> {
        let exclude = self.exclude;
        let keep = |entry: &Entry| exclude.keeps(entry) && !reader.rules_out(Surface::Home, entry);
        let mut selected: Vec<_> = self.view.within(self.window).copied().filter(keep).take(count).collect();
        if let Some(last) = selected.last().filter(|_| selected.len() == count) {
            self.window = self.window.at_most(last.id.previous());
            return Ok(selected);
        }
        self.window = self.window.at_most(self.view.floor);
        if let Some(window) = self.uncached() {
            let mut lists = match self.below_floor.take() {
                Some(lists) => lists,
                None => self.open_authors(window, count).await?,
            };
            selected.extend(lists.take(count - selected.len(), keep).await?);
            self.below_floor = Some(lists);
        }
        Ok(selected)
    }

    fn rest(&mut self) -> Option<TweetId> {
        match &mut self.below_floor {
            Some(lists) => lists.rest(),
            None => (self.view.within(self.window).next().is_some() || self.uncached().is_some())
                .then_some(self.window.newest),
        }
    }
}
