//! Two simpler ways to find trends. They are given the same pieces of text as Flockline counts.

use std::collections::{HashMap, HashSet, VecDeque};

use flockline_model::ranking::best_first;
use flockline_model::trends::PhraseId;
use itertools::Itertools;

use super::plot::STEPS_A_DAY;

/// What one account said in one tweet.
pub type Said = (usize, Vec<PhraseId>);

/// The most tweets in the last hour.
#[derive(Default)]
pub struct PlainCounts(VecDeque<Vec<Said>>);

impl PlainCounts {
    pub fn top_ten(&mut self, said: &[Said]) -> Vec<PhraseId> {
        self.0.push_front(said.to_vec());
        self.0.truncate(12);
        let counts = self.0.iter().flatten().flat_map(|(_, pieces)| pieces).counts();
        best_first(counts.into_iter().map(|(piece, count)| (*piece, count as f64))).take(10).collect()
    }
}

/// Today's accounts against yesterday's. A peak score halves every four hours.
#[derive(Default)]
pub struct Mastodon {
    today: HashMap<PhraseId, HashSet<usize>>,
    yesterday: HashMap<PhraseId, HashSet<usize>>,
    peaks: HashMap<PhraseId, (f64, usize)>,
}

impl Mastodon {
    pub fn top_ten(&mut self, step: usize, said: &[Said]) -> Vec<PhraseId> {
        if step.is_multiple_of(STEPS_A_DAY) {
            self.yesterday = std::mem::take(&mut self.today);
        }
        for (account, piece) in
            said.iter().flat_map(|(account, pieces)| pieces.iter().map(move |it| (account, it)))
        {
            let accounts = self.today.entry(*piece).or_default();
            accounts.insert(*account);
            let (observed, expected) =
                (accounts.len() as f64, self.yesterday.get(piece).map_or(1, HashSet::len) as f64);
            let score = (observed - expected).powi(2) / expected;
            if observed >= expected.max(5.0) && self.peaks.get(piece).is_none_or(|(peak, _)| score > *peak) {
                self.peaks.insert(*piece, (score, step));
            }
        }
        self.peaks.retain(|_, (_, at)| step - *at < 2 * STEPS_A_DAY);
        let faded = self
            .peaks
            .iter()
            .map(|(piece, (peak, at))| (*piece, peak * 0.5_f64.powf((step - at) as f64 / 48.0)));
        best_first(faded.filter(|(_, score)| *score >= 1.0)).take(10).collect()
    }
}
