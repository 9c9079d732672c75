//! The candidates for a page of home: the cache down to its floor, then the authors' own timelines.

use std::collections::HashSet;

use flockline_model::timeline::{HomeView, Watermark};
use flockline_model::visibility::Surface;
use flockline_model::{Entry, Stamp, TweetId, TweetRef, UserId, Window, token};
use flockline_store::Consistency::Eventual;
use flockline_store::{Lists, Result, Store, authored, graph, home};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use tokio::sync::OnceCell;

use super::parents;
use crate::read::{Exclude, Reader, Source};
use crate::timelines::QUERY_BUDGET;

/// Keeps a page token small.
const MOST_ANTICIPATED: usize = 40;

/// What a page token holds.
#[derive(Serialize, Deserialize)]
pub struct Place {
    at_most: TweetId,
    /// When the first page was read, and the newest id and the positions at that time.
    began: Stamp,
    top: TweetId,
    first_page: Watermark,
    /// Parents of replies that have been shown, which had not been delivered themselves.
    #[serde(deserialize_with = "token::at_most::<MOST_ANTICIPATED, _, _>")]
    anticipated: Vec<TweetRef>,
}

pub struct Home {
    pub(super) store: Store,
    owner: UserId,
    pub(super) exclude: Exclude,
    pub(super) view: HomeView,
    pub(super) began: Stamp,
    pub(super) top: TweetId,
    pub first_page: Watermark,
    /// What has not been selected yet.
    window: Window,
    anticipated: Vec<TweetRef>,
    /// Tweets that are known to show in a newer place than any that is left.
    already_shown: HashSet<TweetId>,
    authors: OnceCell<Vec<UserId>>,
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
        let timelines = home::timelines(store, owner, place.as_ref().map(|place| &place.first_page)).await?;
        let timelines: Vec<_> = timelines.iter().map(AsRef::as_ref).collect();
        let Place { at_most, began, top, first_page, mut anticipated } = place.unwrap_or_else(|| Place {
            at_most: TweetId::MAX,
            began: Stamp::first_at(store.now() + SignedDuration::from_millis(1)),
            top: timelines
                .iter()
                .filter_map(|timeline| Some(timeline.entries.first()?.entry.id))
                .max()
                .unwrap_or_default(),
            first_page: Watermark::new(
                timelines.iter().map(|timeline| (timeline.head.epoch, timeline.end())),
            ),
            anticipated: Vec::new(),
        });
        let mut view = HomeView::merge(&timelines, &first_page, top, |entry| exclude.keeps(entry));
        anticipated.retain(|parent| view.anticipate((*parent).into()));
        Ok(Self {
            store: store.clone(),
            owner,
            exclude,
            view,
            began,
            top,
            first_page,
            window: window.at_most(at_most),
            anticipated,
            already_shown: HashSet::new(),
            authors: OnceCell::new(),
            below_floor: None,
        })
    }

    pub fn place(&self, at_most: TweetId) -> Place {
        let anticipated =
            self.anticipated.iter().copied().filter(|parent| parent.id <= at_most).take(MOST_ANTICIPATED);
        Place {
            at_most,
            began: self.began,
            top: self.top,
            first_page: self.first_page.clone(),
            anticipated: anticipated.collect(),
        }
    }

    /// The owner, and those they follow and do not mute, sorted. Only reads below the floor need them.
    pub(super) async fn authors(&self) -> Result<&[UserId]> {
        let fetch = || async {
            let edges = graph::edges_from(&self.store, self.owner, Eventual).await?;
            let heard = edges.into_iter().filter(|(_, edge)| edge.follows() && edge.muting.is_none());
            let mut authors: Vec<_> = heard.map(|(author, _)| author).chain([self.owner]).collect();
            authors.sort_unstable();
            Ok(authors)
        };
        self.authors.get_or_try_init(fetch).await.map(Vec::as_slice)
    }

    /// The part of the window that the cache cannot answer for.
    fn uncached(&self) -> Option<Window> {
        Some(self.window.at_most(self.view.floor))
            .filter(|window| window.newest > TweetId::MIN && !window.is_empty())
    }

    /// Adds to the view the parents that have not been delivered yet, and to `visible` those of them whose
    /// turn has passed. Feeds are written and cached apart, so a reply can outrun the tweet that it answers.
    async fn anticipate_parents(&mut self, visible: &mut Vec<TweetId>, reader: &mut Reader) -> Result<()> {
        let mut replies = visible.clone();
        while !replies.is_empty() && !self.exclude.replies {
            let mut missing = parents::in_home(&replies, reader);
            missing
                .retain(|parent| parent.id >= self.window.oldest && self.view.anticipate((*parent).into()));
            self.anticipated.extend(&missing);
            let passed: Vec<Entry> =
                missing.into_iter().filter(|parent| parent.id > self.window.newest).map(Into::into).collect();
            replies = reader.visible(Surface::Home, &passed).await?;
            visible.extend(&replies);
        }
        visible.sort_unstable_by(|a, b| b.cmp(a));
        Ok(())
    }
}

impl Source for Home {
    fn surface(&self) -> Surface {
        Surface::Home
    }

    async fn select(&mut self, count: usize, reader: &mut Reader) -> Result<Vec<Entry>> {
        let keep = |entry: &Entry| {
            self.exclude.keeps(entry)
                && !self.already_shown.contains(&entry.content_id())
                && !reader.rules_out(Surface::Home, entry)
        };
        let mut selected: Vec<_> = self.view.within(self.window).copied().filter(keep).take(count).collect();
        if let Some(last) = selected.last().filter(|_| selected.len() == count) {
            self.window = self.window.at_most(last.id.previous());
            return Ok(selected);
        }
        self.window = self.window.at_most(self.view.floor);
        if let Some(window) = self.uncached() {
            let mut lists = match self.below_floor.take() {
                Some(lists) => lists,
                None => {
                    let authors = self.authors().await?;
                    authored::merged(&self.store, authors, window, count, Eventual)
                        .with_budget(QUERY_BUDGET + authors.len())
                }
            };
            selected.extend(lists.take(count - selected.len(), keep).await?);
            self.below_floor = Some(lists);
        }
        Ok(selected)
    }

    async fn refine(&mut self, mut visible: Vec<TweetId>, reader: &mut Reader) -> Result<Vec<TweetId>> {
        self.anticipate_parents(&mut visible, reader).await?;
        visible.retain(|id| self.counted_on_first_page(*id, &reader.facts));
        let superseded = self.newer_appearances(&visible, reader).await?;
        self.already_shown
            .extend(visible.iter().filter_map(|id| Some(reader.facts.tweet(*id)?.content_id())));
        visible.retain(|id| !superseded.contains_key(id));
        Ok(visible)
    }

    fn rest(&mut self) -> Option<TweetId> {
        match &mut self.below_floor {
            Some(lists) => lists.rest(),
            None => (self.view.within(self.window).next().is_some() || self.uncached().is_some())
                .then_some(self.window.newest),
        }
    }
}
