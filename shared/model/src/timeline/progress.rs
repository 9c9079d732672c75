use serde::{Deserialize, Serialize};

use super::{Epoch, Position, Watermark};

/// What has been sent down one socket. Pushes overtake each other, so the watermark, which the client
/// reconnects with, moves only over positions that have no unsent one before them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub watermark: Watermark,
    /// Sent, but beyond a hole.
    ahead: Vec<(Epoch, Position)>,
}

impl Progress {
    /// With this many beyond a hole, the push that would fill it is taken for lost.
    const MOST_AHEAD: usize = 20;

    pub fn new(watermark: Watermark) -> Self {
        Self { watermark, ahead: Vec::new() }
    }

    pub fn knows(&self, epoch: Epoch) -> bool {
        self.watermark.position(epoch).is_some()
    }

    pub fn has_sent(&self, epoch: Epoch, position: Position) -> bool {
        self.watermark.position(epoch).is_some_and(|next| position < next)
            || self.ahead.contains(&(epoch, position))
    }

    pub fn is_stuck(&self) -> bool {
        self.ahead.len() >= Self::MOST_AHEAD
    }

    pub fn record(&mut self, epoch: Epoch, position: Position) {
        self.ahead.push((epoch, position));
        self.close_up();
    }

    /// Records that everything before `reached` has been sent. Its timelines replace the ones known so far.
    pub fn catch_up(&mut self, mut reached: Watermark) {
        reached.advance(|epoch, position| position.max(self.watermark.position(epoch).unwrap_or_default()));
        self.watermark = reached;
        self.close_up();
    }

    fn close_up(&mut self) {
        // The watermark came from a client, so it may stand at the last position there is.
        self.watermark.advance(|epoch, next| {
            (next..Position::MAX).find(|it| !self.ahead.contains(&(epoch, *it))).unwrap_or(Position::MAX)
        });
        self.ahead
            .retain(|(epoch, position)| self.watermark.position(*epoch).is_some_and(|next| *position > next));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const HOME: Epoch = Epoch(1);

    #[test]
    fn catching_up_fills_holes_and_never_goes_back() {
        let mut progress = Progress::new(Watermark::new([(HOME, 0), (Epoch(2), 9)]));
        progress.record(HOME, 3);
        progress.catch_up(Watermark::new([(HOME, 3), (Epoch(2), 5), (Epoch(3), 7)]));
        assert_eq!(progress, Progress::new(Watermark::new([(HOME, 4), (Epoch(2), 9), (Epoch(3), 7)])));
    }

    #[test]
    fn a_forged_position_at_the_very_end_does_not_overflow() {
        let forged = Watermark::new([(HOME, Position::MAX)]);
        let mut progress = Progress::new(forged.clone());
        progress.record(HOME, 3);
        progress.catch_up(Watermark::new([(HOME, 4)]));
        assert_eq!(progress.watermark, forged);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_watermark_stops_at_the_first_unsent_position(sent in prop::collection::vec(0..12_u64, 0..30)) {
            let mut progress = Progress::new(Watermark::new([(HOME, 0)]));
            sent.iter().for_each(|position| progress.record(HOME, *position));
            prop_assert_eq!(progress.watermark.position(HOME), (0..).find(|position| !sent.contains(position)));
            prop_assert!((0..12).all(|position| progress.has_sent(HOME, position) == sent.contains(&position)));
        }
    }
}
