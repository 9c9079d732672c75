//! Which tweets the default ranking reads and scores.
//!
//! Reading all 800 of home would cost 400 units. So a **light pass** scores them by what their entries already say, which is
//! everything but likes, replies and quotes, and only the best are read.

use std::collections::HashSet;

use flockline_model::ranking::{Contender, Formula, Signals, mix};
use flockline_model::visibility::Surface;
use flockline_model::{Entry, EntryKind, Facts, TweetCounts, TweetId, UserId};
use flockline_store::Result;
use itertools::Itertools;

use super::scoring::Moment;
use super::taste::Taste;
use crate::read::Reader;
use crate::search;
use crate::timelines::home::Field;

const FROM_HOME: usize = 130;
const FROM_DISCOVER: usize = 20;
/// If the newest retweet of a tweet is hidden, so many of its other entries are tried.
const STAND_INS: usize = 2;

/// Visible tweets from home, and from Discover.
pub async fn choose(
    owner: UserId,
    field: &Field,
    taste: &Taste,
    moment: Moment,
    reader: &mut Reader,
) -> Result<(Vec<TweetId>, Vec<TweetId>)> {
    let mut entries = field.heard(reader).await?;
    entries.retain(|entry| !seems_to_answer_a_stranger(entry, owner, &reader.facts));
    let home = first_visible(light_pass(&entries, taste, moment), reader).await?;

    let in_home: HashSet<_> = field.entries.iter().map(Entry::content_id).collect();
    let followed = entries.iter().map(|entry| entry.author).filter(|it| reader.facts.is_surely_followed(*it));
    let wanted = search::Sampling {
        followed: followed.filter(|author| *author != owner).unique().collect(),
        liked_authors: taste.authors().collect(),
        is_known: &|tweet| in_home.contains(&tweet) || taste.has_met(tweet),
        // A thin home is filled up.
        count: (home.len() / 4).min(FROM_DISCOVER).max((2 * FROM_DISCOVER).saturating_sub(2 * home.len())),
        is_newcomer: home.len() < FROM_DISCOVER,
    };
    Ok((home, search::sample_of_discover(owner, wanted, reader).await?))
}

/// One who is followed and has been answered nearly always has an entry too. Making sure would cost a read for each.
fn seems_to_answer_a_stranger(entry: &Entry, owner: UserId, facts: &Facts) -> bool {
    let EntryKind::ReplyTo(other) = entry.kind else { return false };
    let may_be_followed =
        facts.is_surely_followed(other) || facts.edges.get(&other).is_some_and(|it| it.follows());
    entry.via.is_author() && ![other, entry.author].contains(&owner) && !may_be_followed
}

/// For each of the most promising tweets its entries, newest first.
fn light_pass(entries: &[Entry], taste: &Taste, moment: Moment) -> Vec<Vec<Entry>> {
    let mut by_content = entries.iter().copied().into_group_map_by(Entry::content_id);
    let guess = |(content, appearances): (&TweetId, &Vec<Entry>)| {
        let Entry { id, author, via, .. } = *appearances.first()?;
        let retweets = appearances.iter().filter(|entry| entry.is_retweet()).count() as u64;
        let signals = Signals {
            counts: TweetCounts { retweets, ..TweetCounts::default() },
            affinity: taste.affinity(author),
            following: via.is_author(),
            ..moment.signals(id)
        };
        let (merit, is_seen) = (Formula::built_in().score(&signals, None), taste.has_seen(*content));
        Some(Contender {
            id: *content,
            author,
            conversation: *content,
            is_seen,
            is_from_discover: false,
            merit,
            variety: 1.0,
        })
    };
    let mut guesses = by_content.iter().filter_map(guess).collect_vec();
    mix(&mut guesses);
    guesses.iter().take(FROM_HOME).filter_map(|it| by_content.remove(&it.id)).collect()
}

/// Of each tweet's entries.
async fn first_visible(mut undecided: Vec<Vec<Entry>>, reader: &mut Reader) -> Result<Vec<TweetId>> {
    let mut visible = Vec::new();
    for turn in 0..=STAND_INS {
        let tried = undecided.iter().filter_map(|entries| entries.get(turn)).copied().collect_vec();
        visible.extend(reader.visible(Surface::Home, &tried).await?);
        undecided.retain(|entries| entries.get(turn).is_some_and(|entry| !visible.contains(&entry.id)));
    }
    Ok(visible)
}
