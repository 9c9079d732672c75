use std::collections::BTreeSet;

use flockline_api::{Exclude, Reader};
use flockline_model::TweetId;
use flockline_model::timeline::Arrivals;
use flockline_model::visibility::Surface::Home;
use flockline_store::Result;
use itertools::Itertools;

/// After this many batches a poll returns what it has, and says that there is more.
const MOST_ROUNDS: usize = 20;

/// Up to `limit` visible arrivals, newest first. It never takes more than it can return.
pub async fn take(
    arrivals: &mut Arrivals,
    limit: usize,
    exclude: Exclude,
    reader: &mut Reader,
) -> Result<Vec<TweetId>> {
    let mut shown = BTreeSet::new();
    for _ in 0..MOST_ROUNDS {
        let wanted = arrivals.by_ref().filter(|entry| exclude.keeps(entry) && !reader.rules_out(Home, entry));
        let batch: Vec<_> = wanted.take(limit - shown.len()).collect();
        if batch.is_empty() {
            break;
        }
        shown.extend(reader.visible(Home, &batch).await?);
    }
    let subject = |id: &TweetId| reader.facts.tweet(*id).map(|tweet| tweet.subject());
    Ok(shown.into_iter().rev().unique_by(subject).collect())
}
