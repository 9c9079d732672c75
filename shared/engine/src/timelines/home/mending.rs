//! A cache that is full of what its reader may not see makes every page dear, so the page that finds it so
//! has it rebuilt. Sources no longer subscribed to and deleted tweets then drop out. The other hidden tweets may show
//! again, so their authors are **set aside**, and read from their own timelines when a page gets that far.

use std::cmp::Reverse;

use flockline_model::timeline::{Build, Timeline, TimelineId};
use flockline_model::{Entry, Facts, TweetId, UserId};
use itertools::Itertools;

use crate::read::Exclude;

/// A page that has fetched this many tweets in vain is dear, even if it ends above the floor.
pub const MANY_HIDDEN: usize = 100;
/// With fewer hidden entries, an author is not worth a query on each page.
const LOUD: usize = 8;

/// The authors to set aside, if that would clear at least half of what a first page went through, down to `rest`.
pub fn loud_authors(
    id: TimelineId,
    home: &Timeline,
    exclude: &Exclude,
    shown: &[TweetId],
    rest: TweetId,
    facts: &Facts,
) -> Option<Vec<UserId>> {
    let passed = home.entries.iter().map(|placed| placed.entry).take_while(|it| it.id > rest.max(home.floor));
    let drops_out = |entry: &Entry| {
        facts.tweet(entry.id).is_some_and(|tweet| tweet.deleted) || is_dropped(id, entry, facts)
    };
    let (gone, staying): (Vec<_>, Vec<_>) =
        passed.clone().filter(|it| exclude.keeps(it) && !shown.contains(&it.id)).partition(drops_out);
    // What one reader cannot see of a list or a community, another can.
    let may_set_aside = |author: &UserId| id.reader().is_some_and(|owner| owner != *author);
    let by_author = staying.iter().map(|entry| entry.author).filter(may_set_aside).counts();

    let mut room = Build::MOST_SET_ASIDE.saturating_sub(home.build.set_aside.len());
    let mut has_room = |author| {
        home.build.floor_of(author).is_some() || room.checked_sub(1).map(|left| room = left).is_some()
    };
    let loudest_first = by_author.into_iter().sorted_by_key(|&(author, count)| (Reverse(count), author));
    let (loud, counts): (Vec<_>, Vec<_>) =
        loudest_first.filter(|&(author, count)| count >= LOUD && has_room(author)).unzip();
    let cleared = gone.len() + counts.iter().sum::<usize>();
    (cleared >= LOUD && 2 * cleared >= passed.count()).then_some(loud)
}

/// Whether the timeline is known to subscribe to none of the entry's sources.
fn is_dropped(id: TimelineId, entry: &Entry, facts: &Facts) -> bool {
    match id {
        TimelineId::Home(owner) => {
            let brings = |tweet| facts.subscription_that_brings(tweet).is_some();
            let is_subscribed = facts.tweet(entry.id).map_or(!entry.via.is_author(), brings);
            entry.author != owner
                && !is_subscribed
                && facts.edges.get(&entry.author).is_some_and(|edge| !edge.follows())
        }
        TimelineId::List(list) => facts.listed.get(&(list, entry.author)) == Some(&None),
        TimelineId::Feed(_) | TimelineId::Community(_) | TimelineId::Tag(_) => false,
    }
}
