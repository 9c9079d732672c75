//! The parts of a timeline that are read from what its sources have published.

use flockline_model::timeline::TimelineId;
use flockline_model::visibility::{Surface, judge_account};
use flockline_model::{Entry, EntryKind, Fact, Source, Subscriptions, TweetId, UserId, Window};
use flockline_store::Consistency::Eventual;
use flockline_store::sources::{self, Taken};
use flockline_store::{Lists, Result, graph, subscriptions};
use itertools::Itertools;

use super::source::Home;
use crate::read::Reader;
use crate::timelines::QUERY_BUDGET;

/// The accounts that a home follows, or that are on a list, sorted.
pub struct Subscribed {
    pub authors: Vec<UserId>,
    /// For a home: those not muted, and the owner.
    pub heard: Vec<UserId>,
}

impl Home {
    /// Most pages do not need them.
    pub(super) async fn subscribed(&self) -> Result<&Subscribed> {
        let fetch = || async {
            let Some(owner) = self.id.reader() else {
                let members = subscriptions::all_rows(&self.store, self.id, self.consistency).await?;
                let authors = members.iter().filter_map(|(member, _)| member.author()).sorted().collect_vec();
                return Ok(Subscribed { heard: authors.clone(), authors });
            };
            let mut edges = graph::edges_from(&self.store, owner, self.consistency).await?;
            edges.retain(|(_, edge)| edge.follows());
            let heard = edges.iter().filter(|(_, edge)| edge.muting.is_none()).map(|(author, _)| *author);
            Ok(Subscribed {
                heard: heard.chain([owner]).sorted().collect(),
                authors: edges.iter().map(|(author, _)| *author).sorted().collect(),
            })
        };
        self.subscribed.get_or_try_init(fetch).await
    }

    /// The part of the window that the cache cannot answer for.
    pub(super) fn below_the_floor(&self) -> Option<Window> {
        Some(self.window.at_most(self.view.floor))
            .filter(|window| window.newest > TweetId::MIN && !window.is_empty())
    }

    pub(super) async fn all_published(
        &self,
        window: Window,
        expected: usize,
        reader: &Reader,
    ) -> Result<Lists> {
        let others = reader.facts.subscriptions.iter().filter(|_| self.id.reader().is_some());
        let sources = match self.id.source() {
            Some(own) => vec![own],
            None => {
                let authors = self.subscribed().await?.heard.iter().copied().map(Source::Author);
                authors.chain(others.flat_map(Subscriptions::sources)).collect()
            }
        };
        self.published(&sources, window, expected).await
    }

    async fn published(&self, sources: &[Source], window: Window, expected: usize) -> Result<Lists> {
        let taken = if self.id.is_subscriber() { Taken::BySubscriber } else { Taken::Whole };
        let lists = sources::published(&self.store, sources, (window, taken), expected, Eventual).await?;
        Ok(lists.with_budget(QUERY_BUDGET + sources.len()))
    }

    /// Adds to the view the next tweets of the sources that have a higher floor than it: `count` of them, or all
    /// down to where it has that many of its own. False if the request can afford to look no further.
    pub(super) async fn fill_in(&mut self, count: usize, reader: &mut Reader) -> Result<bool> {
        let is_first = self.filling_in.is_none();
        let mut lists = match self.filling_in.take() {
            Some(lists) => lists,
            None => {
                let mut sources =
                    shown_among(self.id, self.view.higher_floors.keys().copied().collect(), reader).await?;
                sources
                    .extend(self.large_sources.iter().filter(|_| self.view.floor_of_feeds > self.view.floor));
                self.published(&sources, self.window.at_least(self.view.floor.next()), count).await?
            }
        };
        let wanted = |entry: &_| self.wants(entry, reader);
        let cached = self.view.within(self.window).filter(|entry| wanted(entry)).nth(count.saturating_sub(1));
        let oldest = cached.map_or(TweetId::MIN, |entry| entry.id);
        // A post that is in its author's list and its community's comes as either.
        let floor_of = |it: &Entry| match it.is_retweet() {
            true => self.view.floor_of(it.author),
            false => self.view.floor_of(it.author).max(self.view.floor_of_feeds),
        };
        let found = lists.take_down_to(oldest, count, |it| it.id <= floor_of(it) && wanted(it)).await?;
        // A flood is mostly answers to a few accounts, whose edges rule out the rest of it unfetched.
        let answered = found.iter().filter(|_| is_first).filter_map(|entry| match entry.kind {
            EntryKind::ReplyTo(other) => Some(Fact::Edge(other)),
            _ => None,
        });
        reader.load(answered.collect()).await?;
        found.into_iter().for_each(|entry| _ = self.view.anticipate(entry));

        let before = self.window.newest;
        self.complete_above = lists.rest().unwrap_or_default().max(self.view.floor);
        self.filling_in = Some(lists);
        Ok(self.complete_above < before)
    }
}

/// An account that is hidden as a whole costs no query.
async fn shown_among(id: TimelineId, authors: Vec<UserId>, reader: &mut Reader) -> Result<Vec<Source>> {
    reader.load(authors.iter().copied().flat_map(Fact::about).collect()).await?;
    let Reader { viewer, facts, .. } = reader;
    // A list has only celebrities with a floor of their own, and merges those only while they are on it.
    let may_all_show = id.reader().is_none() || facts.may_come_by_subscription(EntryKind::Plain);
    let is_shown = |author: &UserId| {
        (may_all_show || facts.edges.get(author).is_some_and(|edge| edge.follows()))
            && judge_account(Surface::Home, viewer, *author, facts).is_ok()
    };
    Ok(authors.into_iter().filter(is_shown).map(Source::Author).collect())
}
