//! What the default ranking does beyond its formula: it spreads out authors, conversations and Discover.

use std::collections::HashMap;

use crate::{TweetId, UserId};

/// So many tweets from home go before each one from Discover.
const HOME_PER_DISCOVERY: usize = 4;

/// A tweet on its way into a ranking.
#[derive(Clone, Copy, Debug)]
pub struct Contender {
    pub id: TweetId,
    pub author: UserId,
    pub conversation: TweetId,
    pub is_seen: bool,
    pub is_from_discover: bool,
    /// What the formula gives.
    pub merit: f64,
    /// What is left of that, as a share.
    pub variety: f32,
}

impl Contender {
    pub fn score(&self) -> f64 {
        self.merit * f64::from(self.variety)
    }

    /// Best first, and all that has been seen after all that has not. Of two equals the newer wins.
    pub fn sort(all: &mut [Self]) {
        all.sort_by(|a, b| {
            a.is_seen.cmp(&b.is_seen).then(b.score().total_cmp(&a.score())).then(b.id.cmp(&a.id))
        });
    }
}

/// Gives each its variety, and sorts them by the score that this leaves. Merits must be positive.
pub fn mix(all: &mut [Contender]) {
    Contender::sort(all);
    let (mut by_author, mut in_conversation) = (HashMap::new(), HashMap::new());
    for contender in all.iter_mut() {
        contender.variety = discount(by_author.entry(contender.author).or_default())
            * discount(in_conversation.entry(contender.conversation).or_default());
    }
    Contender::sort(all);
    let home: Vec<_> =
        all.iter().filter(|it| !it.is_seen && !it.is_from_discover).map(Contender::score).collect();
    for (place, found) in all.iter_mut().filter(|it| it.is_from_discover).enumerate() {
        if let Some(ceiling) = home.get((place + 1) * HOME_PER_DISCOVERY - 1).or(home.last()) {
            found.variety = found.variety.min(((ceiling / found.merit) as f32).next_down());
        }
    }
    Contender::sort(all);
}

/// Twitter's: 1, 0.625, 0.44 and so on, down to a quarter.
fn discount(earlier: &mut i32) -> f32 {
    *earlier += 1;
    0.75 * 0.5_f32.powi(*earlier - 1) + 0.25
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn contender(id: u64, author: u64, merit: f64) -> Contender {
        let (id, author) = (TweetId::new(id), UserId::new(author));
        Contender {
            id,
            author,
            conversation: id,
            is_seen: false,
            is_from_discover: false,
            merit,
            variety: 1.0,
        }
    }

    fn order(mut all: Vec<Contender>) -> Vec<u64> {
        mix(&mut all);
        all.iter().map(|it| it.id.get()).collect()
    }

    #[test]
    fn a_second_tweet_of_an_author_or_a_conversation_gives_way() {
        let (first, other) = (contender(1, 1, 10.0), contender(3, 3, 7.0));
        assert_eq!(order(vec![first, contender(2, 2, 9.0), other]), [1, 2, 3]);
        assert_eq!(order(vec![first, contender(2, 1, 9.0), other]), [1, 3, 2]);
        assert_eq!(
            order(vec![first, Contender { conversation: first.id, ..contender(2, 2, 9.0) }, other]),
            [1, 3, 2]
        );
    }

    #[test]
    fn discover_gets_one_place_in_five_until_home_runs_out() {
        let found = |id| Contender { is_from_discover: true, ..contender(id, id, 1000.0) };
        let home = (1..=10).map(|id| contender(id, id, id as f64));
        let ids = order(home.chain((101..=104).map(found)).collect());
        assert_eq!(ids.iter().positions(|id| *id > 100).collect_vec(), [4, 9, 12, 13]);
    }
}
