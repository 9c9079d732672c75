//! The candidates for a page: the cache down to its floor, then what its sources have published.

use std::collections::HashSet;
use std::sync::Arc;

use flockline_model::timeline::{HomeView, Position, Timeline, TimelineId, Watermark};
use flockline_model::visibility::{Reason, Surface};
use flockline_model::{Entry, EntryKind, Stamp, Tweet, TweetId, Window};
use flockline_store::{Consistency, Lists, Result, Store, home};
use jiff::SignedDuration;
use tokio::sync::OnceCell;

use super::parents;
use super::place::{Cursor, Place};
use super::uncached::Subscribed;
use crate::read::{Exclude, Reader, Source};

/// Far longer than a replica lags.
const JUST_UNHIDDEN: SignedDuration = SignedDuration::from_mins(1);
/// After replies to this many strangers and little else, one query for all edges beats a read for each.
const MANY_STRANGERS: usize = 5;
/// More entries than most pages go through.
const VOUCHED: usize = 300;

pub struct Home {
    pub(super) store: Store,
    /// The reader's, by which it finds out whom it subscribes to.
    pub(super) consistency: Consistency,
    pub(super) id: TimelineId,
    pub(super) exclude: Exclude,
    /// Without the feeds that it merges.
    pub(super) timeline: Arc<Timeline>,
    /// The communities and hashtags whose feeds it merges.
    pub(super) large_sources: Vec<flockline_model::Source>,
    pub(super) view: HomeView,
    /// Where this page began.
    pub(super) place: Place,
    pub(super) is_first_page: bool,
    pub(super) is_rebuilt_since_first_page: bool,
    /// What has not been selected yet.
    pub(super) window: Window,
    /// Above this id the view lacks nothing.
    pub(super) complete_above: TweetId,
    /// Tweets that are known to show in a newer place than any that is left.
    already_shown: HashSet<TweetId>,
    pub(super) selected: Vec<Entry>,
    pub(super) subscribed: OnceCell<Subscribed>,
    pub(super) filling_in: Option<Lists>,
    pub(super) below_floor: Option<Lists>,
}

impl Home {
    /// `unhidden_by_viewer` is what [`admit`](super::page::admit) has found.
    pub async fn open(
        (id, unhidden_by_viewer): (TimelineId, Option<Stamp>),
        place: Option<Place>,
        window: Window,
        mut exclude: Exclude,
        reader: &mut Reader,
    ) -> Result<Self> {
        let store = reader.store.clone();
        let (seen, is_first_page) = (place.as_ref().map(|place| &place.cursor.first_page), place.is_none());
        let cached = home::cached(&store, id, seen, reader.eventual_recall()).await?;
        if id.reader().is_some() {
            reader.adopt(&cached.outlook);
            reader.heed_words_of(cached.outlook.muted_words).await?;
        }
        // A community holds none, so none is looked for.
        exclude.retweets |= !id.is_subscriber();
        // The sync token will say that this page showed what was unhidden.
        let unhidden = cached.outlook.unhidden.max(unhidden_by_viewer);
        if unhidden.is_some_and(|at| store.now().duration_since(at.time()) < JUST_UNHIDDEN) {
            reader.read_strongly();
        }
        let mut place = place.unwrap_or_else(|| Place::start(&cached, unhidden_by_viewer, store.now()));
        let is_rebuilt_since_first_page = place.shown.is_from_before_a_rebuild_of(&cached.timelines);
        let Cursor { at_most, top, first_page, anticipated, .. } = &mut place.cursor;
        let timelines: Vec<_> = cached.timelines.iter().map(AsRef::as_ref).collect();
        // A rebuild leaves a new celebrity's retweets to a feed that the first page did not know.
        let counted_up_to = |it: &&Timeline| {
            let end = first_page.position(it.head.epoch).unwrap_or(Position::MAX);
            (it.head.epoch, end)
        };
        let rebuilt =
            is_rebuilt_since_first_page.then(|| Watermark::new(timelines.iter().map(counted_up_to)));
        let counted = rebuilt.as_ref().unwrap_or(first_page);
        let mut view = HomeView::merge(&timelines, counted, *top, |entry| exclude.keeps(entry));
        // Of those further down, an edge is read if a page gets that far.
        reader.vouch_for(
            id,
            cached.outlook.ties.as_ref(),
            view.within(window.at_most(*at_most)).take(VOUCHED),
        );
        anticipated.retain(|parent| view.anticipate((*parent).into()));
        Ok(Self {
            store,
            consistency: reader.consistency,
            id,
            exclude,
            is_first_page,
            timeline: Arc::clone(&cached.timelines[0]),
            complete_above: view.highest_floor(),
            large_sources: cached.large_sources,
            view,
            window: window.at_most(*at_most),
            is_rebuilt_since_first_page,
            place,
            already_shown: HashSet::new(),
            selected: Vec::new(),
            subscribed: OnceCell::new(),
            filling_in: None,
            below_floor: None,
        })
    }

    /// False if the entry alone shows that its tweet has no place on this page.
    pub(super) fn wants(&self, entry: &Entry, reader: &Reader) -> bool {
        let answers_stranger = |subscribed: &Subscribed| match (entry.kind, self.id.reader()) {
            (EntryKind::ReplyTo(other), Some(owner)) if ![other, entry.author].contains(&owner) => {
                !reader.facts.may_come_by_subscription(entry.kind)
                    && !reader.facts.edges.contains_key(&other)
                    && subscribed.authors.binary_search(&other).is_err()
            }
            _ => false,
        };
        self.exclude.keeps(entry)
            && !self.already_shown.contains(&entry.content_id())
            && !reader.rules_out(self.surface(), entry)
            && !self.subscribed.get().is_some_and(answers_stranger)
    }

    fn meets_many_strangers(&self, reader: &Reader) -> bool {
        let is_hidden =
            |it: &&Entry| reader.judge(self.surface(), it.id) == Err(Reason::ReplyToStranger.into());
        let answered = self.selected.iter().filter(is_hidden).filter_map(|entry| match entry.kind {
            EntryKind::ReplyTo(other) => Some(other),
            _ => None,
        });
        let strangers = answered.collect::<HashSet<_>>().len();
        strangers >= MANY_STRANGERS && 4 * strangers >= 3 * self.selected.len()
    }

    async fn next_entries(&mut self, count: usize, reader: &mut Reader) -> Result<Vec<Entry>> {
        let mut selected: Vec<Entry> = Vec::new();
        loop {
            let complete = self.view.within(self.window.at_least(self.complete_above.next()));
            let missing = count - selected.len();
            selected.extend(complete.filter(|entry| self.wants(entry, reader)).take(missing));
            if let Some(last) = selected.last().filter(|_| selected.len() == count) {
                self.window = self.window.at_most(last.id.previous());
                return Ok(selected);
            }
            self.window = self.window.at_most(self.complete_above);
            if self.window.at_least(self.view.floor.next()).is_empty() {
                break;
            }
            if !self.fill_in(count - selected.len(), reader).await? {
                return Ok(selected);
            }
        }
        if let Some(window) = self.below_the_floor() {
            let mut lists = match self.below_floor.take() {
                Some(lists) => lists,
                None => self.all_published(window, count, reader).await?,
            };
            selected.extend(lists.take(count - selected.len(), |entry| self.wants(entry, reader)).await?);
            self.below_floor = Some(lists);
        }
        Ok(selected)
    }

    /// Adds to the view the parents that have not been delivered yet, and to `visible` those of them whose
    /// turn has passed. Feeds are written and cached apart, so a reply can outrun the tweet that it answers.
    async fn anticipate_parents(&mut self, visible: &mut Vec<TweetId>, reader: &mut Reader) -> Result<()> {
        let mut replies = visible.clone();
        while !replies.is_empty() && self.id.reader().is_some() && self.exclude.keeps_any_parent() {
            let mut missing = parents::in_home(&replies, reader);
            missing
                .retain(|parent| parent.id >= self.window.oldest && self.view.anticipate((*parent).into()));
            self.place.cursor.anticipated.extend(&missing);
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
        self.id.into()
    }

    async fn select(&mut self, count: usize, reader: &mut Reader) -> Result<Vec<Entry>> {
        if self.meets_many_strangers(reader) {
            self.subscribed().await?;
        }
        let selected = self.next_entries(count, reader).await?;
        self.selected.extend(&selected);
        Ok(selected)
    }

    async fn refine(&mut self, mut visible: Vec<TweetId>, reader: &mut Reader) -> Result<Vec<TweetId>> {
        visible.retain(|id| reader.facts.tweet(*id).is_some_and(|tweet| self.exclude.admits(tweet)));
        self.anticipate_parents(&mut visible, reader).await?;
        self.keep_counted_on_first_page(&mut visible, reader).await?;
        let content = |id: &TweetId| reader.facts.tweet(*id).map(Tweet::content_id);
        let mut is_new =
            |content| self.already_shown.insert(content) && !self.place.shown.has_retweet_of(content);
        visible.retain(|id| content(id).is_some_and(&mut is_new));
        let superseded = self.newer_appearances(&visible, reader).await?;
        visible.retain(|id| !superseded.contains_key(id));
        Ok(visible)
    }

    fn rest(&mut self) -> Option<TweetId> {
        if let Some(lists) = &mut self.below_floor {
            return lists.rest();
        }
        let incomplete = self.window.at_most(self.complete_above);
        let may_have_more = incomplete.newest > TweetId::MIN && !incomplete.is_empty();
        (may_have_more || self.view.within(self.window).next().is_some()).then_some(self.window.newest)
    }
}
