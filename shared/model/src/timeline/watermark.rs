use serde::{Deserialize, Serialize};

use super::{Epoch, Position, Timeline, TimelineId};
use crate::{Malformed, Stamp, token};

/// How far a reader has got in their home timeline and in each celebrity's feed: what a sync token holds.
///
/// A feed is named by its epoch, which is half the size of its author's id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Watermark {
    /// Home first.
    #[serde(deserialize_with = "token::at_most::<{ 1 + Watermark::MOST_FEEDS }, _, _>")]
    tracked: Vec<(Epoch, Position)>,
    /// A checksum of what positions cannot tell of: the feeds that did not fit, and the last unhiding.
    untracked: [u8; 4],
}

impl Watermark {
    /// The most feeds that fit in a request beside a bearer token.
    pub const MOST_FEEDS: usize = 500;

    /// `positions` has home first, and the feeds in an order that does not change between requests.
    pub fn new(positions: impl IntoIterator<Item = (Epoch, Position)>) -> Self {
        let mut positions = positions.into_iter();
        let tracked = positions.by_ref().take(1 + Self::MOST_FEEDS).collect();
        let rest =
            positions.flat_map(|(epoch, position)| [epoch.0.into(), position]).flat_map(u64::to_le_bytes);
        Self { tracked, untracked: token::checksum("untracked", &rest.collect::<Vec<_>>()) }
    }

    /// For a reader who, at that time, last undid something that had hidden tweets from their polls.
    #[must_use]
    pub fn after(self, unhidden: Option<Stamp>) -> Self {
        let mix =
            |at: Stamp| token::checksum("unhidden", &[&self.untracked[..], &at.get().to_le_bytes()].concat());
        Self { untracked: unhidden.map_or(self.untracked, mix), ..self }
    }

    pub fn encode(&self, timeline: impl Into<TimelineId>) -> Result<String, Malformed> {
        token::encode(&format!("sync {}", timeline.into()), self)
    }

    pub fn decode(timeline: impl Into<TimelineId>, sync_token: &str) -> Result<Self, Malformed> {
        token::decode(&format!("sync {}", timeline.into()), sync_token)
    }

    pub fn position(&self, epoch: Epoch) -> Option<Position> {
        self.tracked.iter().find(|(tracked, _)| *tracked == epoch).map(|(_, position)| *position)
    }

    /// False if one of its timelines is missing from these, or was read as it stood before.
    pub fn is_reached_by<'a>(&self, timelines: impl IntoIterator<Item = &'a Timeline>) -> bool {
        let reaches = |it: &&Timeline| self.position(it.head.epoch).is_some_and(|end| end <= it.end());
        timelines.into_iter().filter(reaches).count() >= self.tracked.len()
    }

    /// Whether any of these that it does not name must be new to the reader, rather than rebuilt or past the limit.
    pub(super) fn accounts_for(&self, timelines: &[&Timeline]) -> bool {
        let named = timelines.iter().filter(|it| self.position(it.head.epoch).is_some()).count();
        (1..=Self::MOST_FEEDS).contains(&named) && named == self.tracked.len()
    }

    pub(super) fn advance(&mut self, to: impl Fn(Epoch, Position) -> Position) {
        self.tracked.iter_mut().for_each(|(epoch, position)| *position = to(*epoch, *position));
    }

    /// Whether something may have arrived between the two that positions cannot tell of: in a feed that neither
    /// has room for, in one that seems to have been rebuilt under another epoch, or by being unhidden.
    pub fn misses_arrivals_before(&self, later: &Self) -> bool {
        let knows_more =
            |one: &Self, other: &Self| one.tracked.iter().any(|(epoch, _)| other.position(*epoch).is_none());
        self.untracked != later.untracked || (knows_more(self, later) && knows_more(later, self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::UserId;

    fn watermark(feeds: u32, last_position: Position) -> Watermark {
        let earlier = (0..feeds).map(|feed| (Epoch(u32::MAX - feed), 100_000));
        Watermark::new(earlier.chain([(Epoch(0), last_position)]))
    }

    #[test]
    fn the_largest_token_leaves_half_of_a_request_free() {
        assert!(token::encode("sync", &watermark(5000, 1)).unwrap().len() < 5000);
    }

    #[test]
    fn a_forged_token_with_more_feeds_than_the_limit_is_refused() {
        let (reader, mut full) = (UserId::new(7), watermark(500, 1));
        assert_eq!(Watermark::decode(reader, &full.encode(reader).unwrap()).as_ref(), Ok(&full));
        full.tracked.push((Epoch(1), 1));
        assert!(Watermark::decode(reader, &full.encode(reader).unwrap()).is_err());
    }

    #[test]
    fn an_arrival_in_a_feed_past_the_limit_is_noticed() {
        assert!(!watermark(500, 1).misses_arrivals_before(&watermark(500, 2)));
        assert!(!watermark(501, 1).misses_arrivals_before(&watermark(501, 1)));
        assert!(watermark(501, 1).misses_arrivals_before(&watermark(501, 2)));
    }
}
