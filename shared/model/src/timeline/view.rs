use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use super::{CAPACITY, Placed, Position, Timeline, Watermark};
use crate::{Entry, TweetId, UserId, Window};

/// Bounds the work of a reader who follows hundreds of celebrities. What is left out lies below the floor.
const MOST_ENTRIES: usize = 5 * CAPACITY;

/// A timeline and the feeds that it merges, as one list.
pub struct HomeView {
    /// Newest first, all above the floor.
    entries: Vec<Entry>,
    /// For each retweeted tweet, its retweets, newest first.
    retweets: HashMap<TweetId, Vec<Entry>>,
    /// Above this id it is complete, but for the authors who have a higher floor.
    pub floor: TweetId,
    /// Those set aside by home, and celebrities whose feeds end sooner than it does. In order of id.
    pub higher_floors: BTreeMap<UserId, TweetId>,
    /// The same for all large communities and hashtags together. It is at least the floor.
    pub floor_of_feeds: TweetId,
}

impl HomeView {
    /// `timelines` has home first. Retweets that came after `first_page`, or lie above `top`, are left out: one of them could otherwise
    /// take the place of an older retweet that no page has shown yet.
    pub fn merge(
        timelines: &[&Timeline],
        first_page: &Watermark,
        top: TweetId,
        keep: impl Fn(&Entry) -> bool,
    ) -> Self {
        let (mut floor, mut floor_of_feeds, mut higher_floors) =
            (TweetId::MIN, TweetId::MIN, BTreeMap::new());
        for (index, timeline) in timelines.iter().enumerate() {
            let of_feed = timeline.entries.first().map(|it| it.entry).filter(|_| index > 0);
            let celebrity = of_feed.filter(|entry| entry.via.is_author()).map(|entry| entry.author);
            match of_feed {
                None => floor = floor.max(timeline.floor),
                Some(_) if celebrity.is_none() => floor_of_feeds = floor_of_feeds.max(timeline.floor),
                Some(_) => {}
            }
            for (author, own) in
                timeline.build.set_aside.iter().copied().chain(celebrity.zip(Some(timeline.floor)))
            {
                higher_floors.entry(author).and_modify(|other| *other = own.max(*other)).or_insert(own);
            }
        }
        let unnamed_end = (!first_page.accounts_for(timelines)).then_some(Position::MAX);
        let lists = timelines.iter().enumerate().map(|(index, timeline)| {
            let end = first_page.position(timeline.head.epoch).or(unnamed_end);
            let counts = move |it: &Placed| it.entry.id <= top && end.is_some_and(|end| it.was_there_at(end));
            let entries = timeline.entries.iter().filter(move |it| !it.entry.is_retweet() || counts(it));
            entries.map(|it| it.entry).filter(move |entry| index == 0 || entry.goes_to_subscribers())
        });
        let mut merged = lists.kmerge_by(|a, b| a.id > b.id).dedup_by(|a, b| a.id == b.id).filter(keep);
        let entries: Vec<_> =
            merged.by_ref().take(MOST_ENTRIES).take_while(|entry| entry.id > floor).collect();
        floor = floor.max(merged.next().map_or(floor, |left_out| left_out.id));
        let retweets = entries.iter().copied().filter(Entry::is_retweet).into_group_map_by(Entry::content_id);
        higher_floors.retain(|_, own| *own > floor);
        Self { entries, retweets, floor, higher_floors, floor_of_feeds: floor_of_feeds.max(floor) }
    }

    /// Above this id it lacks nothing.
    pub fn highest_floor(&self) -> TweetId {
        self.higher_floors.values().copied().fold(self.floor_of_feeds, TweetId::max)
    }

    pub fn floor_of(&self, author: UserId) -> TweetId {
        self.higher_floors.get(&author).copied().unwrap_or(self.floor)
    }

    pub fn within(&self, window: Window) -> impl Iterator<Item = &Entry> {
        let start = self.entries.partition_point(|entry| entry.id > window.newest);
        self.entries[start..].iter().take_while(move |entry| entry.id >= window.oldest)
    }

    /// The retweets of `original` that are newer than `id`, newest first.
    pub fn retweets_above(&self, original: TweetId, id: TweetId) -> &[Entry] {
        let retweets = self.retweets.get(&original).map_or(&[][..], Vec::as_slice);
        &retweets[..retweets.partition_point(|retweet| retweet.id > id)]
    }

    /// Adds a tweet that is on its way, or that was not cached. False if it is there already, or lies below the floor.
    pub fn anticipate(&mut self, entry: Entry) -> bool {
        match self.entries.binary_search_by(|other| entry.id.cmp(&other.id)) {
            Err(place) if entry.id > self.floor => {
                self.entries.insert(place, entry);
                true
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::EntryKind;
    use crate::entry::tests::plain;
    use crate::timeline::{Body, Epoch, Head};

    fn timeline(entries: Vec<Entry>, floor: u64) -> Timeline {
        let head = Head { entries, ..Head::new(None) };
        Timeline::join(head.clone(), Body { floor: TweetId::new(floor), ..Body::rebuilt(&head, Vec::new()) })
            .unwrap()
    }

    fn ids(view: &HomeView) -> Vec<u64> {
        view.within(Window::ALL).map(|entry| entry.id.get()).collect()
    }

    #[test]
    fn the_view_ends_where_home_does_and_a_feed_that_ends_sooner_has_a_floor_of_its_own() {
        let (home, feed) =
            (timeline(vec![plain(2), plain(9), plain(7)], 3), timeline(vec![plain(7), plain(8)], 5));
        let view = HomeView::merge(&[&home, &feed], &Watermark::new([]), TweetId::MAX, |_| true);
        assert_eq!((ids(&view), view.floor.get()), (vec![9, 8, 7], 3));
        assert_eq!(view.floor_of(plain(8).author).get(), 5);
    }

    #[test]
    fn what_does_not_fit_raises_the_floor() {
        let feeds: Vec<_> =
            (1..=6).map(|first| timeline((first..=4200).step_by(6).map(plain).collect(), 0)).collect();
        let view =
            HomeView::merge(&feeds.iter().collect::<Vec<_>>(), &Watermark::new([]), TweetId::MAX, |_| true);
        assert_eq!((ids(&view).last(), view.floor.get()), (Some(&201), 200));
    }

    #[test]
    fn a_retweet_delivered_after_the_first_page_takes_no_older_ones_place() {
        let retweet = |id| Entry { kind: EntryKind::RetweetOf(TweetId::new(1)), ..plain(id) };
        let home = timeline(vec![retweet(3), plain(9), retweet(5), plain(4)], 0);
        let view =
            HomeView::merge(&[&home], &Watermark::new([(home.head.epoch, 2)]), TweetId::new(9), |_| true);
        assert_eq!(ids(&view), [9, 4, 3]);
        assert_eq!(view.retweets_above(TweetId::new(1), TweetId::new(1)), [retweet(3)]);
    }

    #[test]
    fn a_feed_that_is_new_since_the_first_page_brings_no_retweets_but_a_rebuilt_one_keeps_them() {
        let retweet = Entry { kind: EntryKind::RetweetOf(TweetId::new(1)), ..plain(5) };
        let (home, feed) = (timeline(vec![plain(9)], 0), timeline(vec![retweet], 0));
        let after = |first_page| ids(&HomeView::merge(&[&home, &feed], &first_page, TweetId::MAX, |_| true));
        assert_eq!(after(Watermark::new([(home.head.epoch, 1)])), [9]);
        assert_eq!(after(Watermark::new([(home.head.epoch, 1), (Epoch(!feed.head.epoch.0), 1)])), [9, 5]);
    }
}
