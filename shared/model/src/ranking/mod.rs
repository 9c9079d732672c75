//! What comes first in a ranked home, in relevancy, in Discover and among suggestions.

mod formula;
mod mix;
mod signals;

use std::collections::HashMap;
use std::hash::Hash;

use itertools::Itertools;
use jiff::Timestamp;

pub use self::formula::{Formula, InvalidFormula};
pub use self::mix::{Contender, mix};
pub use self::signals::{Affinity, Interest, Signals, age_hours, pace_hours};
use crate::{Tweet, TweetCounts, UserId};

/// A tweet a day old counts for about 70% of a new one, and one a week old for 35%.
const AGE_SCALE_HOURS: f64 = 24.0;
/// Following the reader doubles a candidate's votes. Alone it is worth only this, since anyone can do it.
const FOLLOWS_BACK: f64 = 0.1;

impl TweetCounts {
    /// Passing a tweet on says more than liking it.
    pub fn engagement(&self) -> u64 {
        self.likes + self.replies + 2 * (self.retweets + self.quotes)
    }
}

/// `fit` is how well the tweet suits the query or the reader. Engagement counts by its logarithm, so that one
/// viral tweet does not bury everything that fits better.
pub fn score(tweet: &Tweet, fit: f64, now: Timestamp) -> f64 {
    let age_hours = now.duration_since(tweet.id.time()).as_secs_f64().max(0.0) / 3600.0;
    fit * (1.0 + (tweet.counts.engagement() as f64).ln_1p()) / (1.0 + age_hours / AGE_SCALE_HOURS).sqrt()
}

/// Highest score first. Ties go to the higher key, so that the order never depends on chance.
pub fn best_first<Key: Ord>(scored: impl IntoIterator<Item = (Key, f64)>) -> impl Iterator<Item = Key> {
    scored
        .into_iter()
        .sorted_by(|(a, a_score), (b, b_score)| b_score.total_cmp(a_score).then(b.cmp(a)))
        .map(|(key, _)| key)
}

/// Adds up the scores of each key.
pub fn totals<Key: Hash + Eq>(scores: impl IntoIterator<Item = (Key, f64)>) -> HashMap<Key, f64> {
    scores.into_iter().into_grouping_map().sum()
}

/// Drops what would be an author's third item or later.
pub fn at_most_two_each<T>(
    items: impl IntoIterator<Item = T>,
    author: impl Fn(&T) -> UserId,
) -> impl Iterator<Item = T> {
    let mut kept = HashMap::<UserId, u32>::new();
    items
        .into_iter()
        .filter(move |item| *kept.entry(author(item)).and_modify(|count| *count += 1).or_insert(1) <= 2)
}

/// Accounts to follow, given whom each followed account follows, and the reader's own followers.
///
/// A follow by someone who follows few says more than one by someone who follows everyone.
pub fn suggest(
    follows_of_followed: &[Vec<UserId>],
    followers: &[UserId],
) -> impl Iterator<Item = UserId> + use<> {
    let votes = follows_of_followed.iter().flat_map(|follows| {
        let weight = 1.0 / (follows.len() as f64).sqrt();
        follows.iter().map(move |account| (*account, weight))
    });
    let mut scores = totals(votes);
    for follower in followers {
        let score = scores.entry(*follower).or_default();
        *score = 2.0 * *score + FOLLOWS_BACK;
    }
    best_first(scores)
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;

    use super::*;
    use crate::TweetId;

    fn scored(fit: f64, likes: u64, age_hours: i64) -> f64 {
        let now: Timestamp = "2026-01-01T00:00:00Z".parse().unwrap();
        let id = TweetId::first_at(now - SignedDuration::from_hours(age_hours));
        score(
            &Tweet { id, counts: TweetCounts { likes, ..TweetCounts::default() }, ..Tweet::default() },
            fit,
            now,
        )
    }

    #[test]
    fn fit_engagement_and_youth_each_raise_the_score() {
        let base = scored(0.5, 1, 10);
        assert!(scored(0.9, 1, 10) > base && scored(0.5, 5, 10) > base && scored(0.5, 1, 1) > base);
        assert!(scored(0.5, 50, 48) > scored(0.5, 0, 0));
    }

    #[test]
    fn no_author_gets_a_third_place() {
        let kept: Vec<_> = at_most_two_each([1, 1, 2, 1, 2, 3, 2], |author| UserId::new(*author)).collect();
        assert_eq!(kept, [1, 1, 2, 2, 3]);
    }

    #[test]
    fn the_choice_of_a_selective_account_comes_before_that_of_one_who_follows_all() {
        let ids = |ids: &[u64]| ids.iter().copied().map(UserId::new).collect::<Vec<_>>();
        let suggested: Vec<_> = suggest(&[ids(&[1, 2]), ids(&[2, 7, 8, 9])], &[]).collect();
        assert_eq!(suggested, ids(&[2, 1, 9, 8, 7]));
    }
}
