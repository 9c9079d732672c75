use std::cmp::Reverse;

use itertools::Itertools;

use super::{Build, CAPACITY, Epoch, Head, Position};
use crate::{Entry, TweetId, UserId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    pub epoch: Epoch,
    /// Random and new with each write, so that a write can be conditional on the one before.
    pub version: u32,
    /// Every position before this one has been folded in.
    pub upto: Position,
    /// Above this id the timeline is complete. Only a rebuild lowers it.
    pub floor: TweetId,
    /// Some entry before this position has been cut.
    pub lost: Position,
    /// The version of the reader's marks by which a rebuild left celebrities out.
    pub marks: u32,
    pub build: Build,
    /// Newest first, each id once, at most [`CAPACITY`].
    pub entries: Vec<Placed>,
}

/// An entry, and how it got into a timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub entry: Entry,
    /// Where it was first delivered, if it was.
    pub position: Option<Position>,
    /// Whether a rebuild found it. Its delivery may still follow.
    pub rebuilt: bool,
}

impl Placed {
    /// Whether the timeline held this entry when its end was at `end`.
    pub fn was_there_at(&self, end: Position) -> bool {
        self.rebuilt || self.position.is_some_and(|position| position < end)
    }
}

impl Body {
    /// The body for `head`, given its authors' tweets, newest first. One more than [`CAPACITY`] sets the floor.
    pub fn rebuilt(head: &Head, newest: Vec<Entry>) -> Self {
        Self::empty(head.epoch, head.base, Build::new()).with_found(newest)
    }

    /// The body that a rebuild starts from, in place of this one and all that `head` holds. It is to leave out
    /// `loud`, and those already set aside, up to the newest tweet that each has here.
    pub fn emptied(self, head: &Head, loud: &[UserId]) -> Self {
        let Self { entries, upto, build: Build { set_aside: earlier, .. }, .. } = self.fold(head);
        let authors = earlier.iter().map(|(author, _)| *author).chain(loud.iter().copied()).unique();
        let set_aside = authors.filter_map(|author| {
            let newest = entries.iter().find(|placed| placed.entry.author == author).map(|it| it.entry.id);
            let floor = earlier.iter().find(|(aside, _)| *aside == author).map(|(_, floor)| *floor);
            Some((author, newest.max(floor)?))
        });
        let set_aside = set_aside.take(Build::MOST_SET_ASIDE).collect();
        Self::empty(head.epoch, upto, Build { unread: Some(UserId::MIN), set_aside, ..Build::new() })
    }

    fn empty(epoch: Epoch, upto: Position, build: Build) -> Self {
        let (version, entries) = (rand::random(), Vec::new());
        Self { epoch, version, upto, floor: TweetId::MIN, lost: upto, marks: 0, build, entries }
    }

    /// Adds what a rebuild has found, newest first.
    pub fn with_found(self, found: Vec<Entry>) -> Self {
        let found = found.into_iter().map(|entry| Placed { entry, position: None, rebuilt: true });
        Self { version: rand::random(), entries: union(self.entries, found), ..self }.cut_to(CAPACITY)
    }

    /// Whether `head` holds all that came after this body.
    pub fn continues_in(&self, head: &Head) -> bool {
        self.epoch == head.epoch && self.upto >= head.base
    }

    pub fn fold(self, head: &Head) -> Self {
        let (version, upto) = (rand::random(), self.upto.max(head.end()));
        Self { version, upto, entries: merged(self.entries, head), ..self }.cut_to(CAPACITY)
    }

    /// Keeps the newest `capacity` entries, and raises the floor over the rest.
    pub fn cut_to(mut self, capacity: usize) -> Self {
        let above_floor = self.entries.partition_point(|placed| placed.entry.id > self.floor);
        for cut in self.entries.split_off(above_floor.min(capacity)) {
            self.floor = self.floor.max(cut.entry.id);
            self.lost = self.lost.max(cut.position.map_or(0, |position| position + 1));
        }
        self.build.set_aside.retain(|(_, floor)| *floor > self.floor);
        self
    }
}

pub(super) fn merged(body: Vec<Placed>, head: &Head) -> Vec<Placed> {
    let delivered =
        head.arrivals().map(|(position, entry)| Placed { entry, position: Some(position), rebuilt: false });
    union(body, delivered.sorted_by_key(|placed| Reverse(placed.entry.id)))
}

/// Both are newest first. `more` is mostly few and new, so the body is copied in long runs.
fn union(body: Vec<Placed>, more: impl Iterator<Item = Placed>) -> Vec<Placed> {
    let (mut all, mut rest) = (Vec::with_capacity(body.len() + more.size_hint().0), &body[..]);
    for placed in more {
        let newer;
        (newer, rest) = rest.split_at(rest.partition_point(|it| it.entry.id >= placed.entry.id));
        all.extend_from_slice(newer);
        match all.last_mut().filter(|first| first.entry.id == placed.entry.id) {
            Some(first) => first.position = first.position.or(placed.position),
            None => all.push(placed),
        }
    }
    all.extend_from_slice(rest);
    all
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;
    use crate::entry::tests::plain;
    use crate::timeline::Timeline;

    #[test]
    fn a_body_behind_its_head_or_from_another_epoch_does_not_join_it() {
        let head = Head::new(None);
        let body = Body::rebuilt(&head, vec![plain(1)]);
        assert!(Timeline::join(head.clone(), body.clone()).is_some());
        assert!(Timeline::join(Head { base: 1, ..head.clone() }, body.clone()).is_none());
        assert!(Timeline::join(Head { epoch: Epoch(!head.epoch.0), ..head }, body).is_none());
    }

    #[test]
    fn a_tweet_that_a_rebuild_found_first_still_reaches_polls_when_delivered() {
        let head = Head { entries: vec![plain(5)], ..Head::new(None) };
        let timeline = Timeline::join(head.clone(), Body::rebuilt(&head, vec![plain(5), plain(4)])).unwrap();
        assert_eq!(timeline.arrivals(0), [(0, plain(5))]);
        assert!(timeline.entries.iter().all(|placed| placed.was_there_at(0)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, ..crate::seeded() })]

        /// Deliveries repeat and come in any order; a fold may be followed by its trim or by a crash.
        #[test]
        fn folding_keeps_the_newest_and_owns_up_to_the_rest(
            rounds in prop::collection::vec((prop::collection::vec(1..3000_u64, 0..100), any::<bool>()), 0..50),
        ) {
            let mut head = Head::new(None);
            let mut body = Body::rebuilt(&head, Vec::new());
            let mut first_arrival = BTreeMap::new();
            for (ids, trimmed) in rounds {
                for id in ids {
                    first_arrival.entry(TweetId::new(id)).or_insert(head.end());
                    head.entries.push(plain(id));
                }
                let floor = body.floor;
                body = body.fold(&head);
                prop_assert!(body.floor >= floor);
                if trimmed {
                    head = Head { base: head.end(), entries: Vec::new(), ..head };
                }
            }
            let mut expected = first_arrival.into_iter().rev();
            let kept: Vec<_> = body.entries.iter().map(|placed| (placed.entry.id, placed.position.unwrap())).collect();
            prop_assert_eq!(kept, expected.by_ref().take(CAPACITY).collect::<Vec<_>>());
            prop_assert!(expected.all(|(id, position)| id <= body.floor && position < body.lost));
        }
    }
}
