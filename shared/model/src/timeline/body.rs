use std::cmp::Reverse;

use itertools::Itertools;

use super::{CAPACITY, Epoch, Head, Position};
use crate::{Entry, TweetId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    pub epoch: Epoch,
    /// Random and new with each write, so that a write can be conditional on the one before.
    pub version: u32,
    /// Every position before this one has been folded in.
    pub upto: Position,
    /// Above this id the timeline is complete. Nothing lowers it.
    pub floor: TweetId,
    /// Some entry before this position has been cut.
    pub lost: Position,
    /// The version of the reader's marks by which a rebuild left celebrities out.
    pub marks: u32,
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
        let entries =
            newest.into_iter().map(|entry| Placed { entry, position: None, rebuilt: true }).collect();
        let (epoch, version) = (head.epoch, rand::random());
        Self { epoch, version, upto: head.base, floor: TweetId::MIN, lost: head.base, marks: 0, entries }
            .cut()
    }

    /// Whether `head` holds all that came after this body.
    pub fn continues_in(&self, head: &Head) -> bool {
        self.epoch == head.epoch && self.upto >= head.base
    }

    pub fn fold(self, head: &Head) -> Self {
        let (version, upto) = (rand::random(), self.upto.max(head.end()));
        Self { version, upto, entries: merged(self.entries, head), ..self }.cut()
    }

    fn cut(mut self) -> Self {
        let above_floor = self.entries.partition_point(|placed| placed.entry.id > self.floor);
        for cut in self.entries.split_off(above_floor.min(CAPACITY)) {
            self.floor = self.floor.max(cut.entry.id);
            self.lost = self.lost.max(cut.position.map_or(0, |position| position + 1));
        }
        self
    }
}

pub(super) fn merged(body: Vec<Placed>, head: &Head) -> Vec<Placed> {
    let delivered =
        head.arrivals().map(|(position, entry)| Placed { entry, position: Some(position), rebuilt: false });
    let newest_first = |placed: &Placed| Reverse(placed.entry.id);
    body.into_iter()
        .merge_by(delivered.sorted_by_key(newest_first), |a, b| newest_first(a) <= newest_first(b))
        .coalesce(|first, repeat| match first.entry.id == repeat.entry.id {
            true => Ok(Placed { position: first.position.or(repeat.position), ..first }),
            false => Err((first, repeat)),
        })
        .collect()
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
