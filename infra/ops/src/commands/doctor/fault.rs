use std::fmt;

use flockline_model::timeline::TimelineId;
use flockline_model::{Entry, TweetId, UserId};
use flockline_store::tally::Counter;
use itertools::Itertools;

const MOST_TWEETS_NAMED: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Unreadable(TimelineId),
    Undelivered { timeline: TimelineId, entries: Vec<Entry> },
    Unmarked { reader: UserId, author: UserId },
    Miscounted { counter: Counter, excess: i64 },
    Unindexed(TweetId),
    StillIndexed(TweetId),
    Charted(UserId),
}

impl Fault {
    pub fn undelivered(timeline: TimelineId, entries: Vec<Entry>) -> Option<Self> {
        (!entries.is_empty()).then_some(Self::Undelivered { timeline, entries })
    }

    /// As much of it as a later look at the same thing has found again.
    pub fn lasting_in(&self, later: &Self) -> Option<Self> {
        match (self, later) {
            (Self::Undelivered { timeline, entries }, Self::Undelivered { entries: still, .. }) => {
                Self::undelivered(
                    *timeline,
                    entries.iter().filter(|it| still.contains(it)).copied().collect(),
                )
            }
            _ => (self == later).then(|| self.clone()),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(timeline) => write!(out, "{} is unreadable", name(*timeline)),
            Self::Undelivered { timeline, entries } => {
                let named = entries.iter().take(MOST_TWEETS_NAMED).map(|entry| format!("tweet {}", entry.id));
                let unnamed = entries.len().saturating_sub(MOST_TWEETS_NAMED);
                let rest = (unnamed > 0).then(|| format!("and {unnamed} more"));
                write!(out, "{} lacks {}", name(*timeline), named.chain(rest).join(", "))
            }
            Self::Unmarked { reader, author } => {
                write!(out, "the home of {reader} does not merge the feed of {author}")
            }
            Self::Miscounted { counter, excess } => {
                write!(out, "{counter} is {} too {}", excess.abs(), if *excess > 0 { "high" } else { "low" })
            }
            Self::Unindexed(tweet) => write!(out, "tweet {tweet} lacks postings"),
            Self::StillIndexed(tweet) => write!(out, "deleted tweet {tweet} has postings"),
            Self::Charted(account) => write!(out, "erased account {account} is among the popular"),
        }
    }
}

fn name(timeline: TimelineId) -> String {
    match timeline {
        TimelineId::Home(reader) => format!("the home of {reader}"),
        TimelineId::Feed(author) => format!("the feed of {author}"),
        other => format!("the timeline {other}"),
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    const ADA: UserId = UserId::new(1);

    fn lacking(ids: &[u64]) -> Fault {
        let entry = |id: &u64| Entry::plain(TweetId::new(*id), ADA);
        Fault::Undelivered { timeline: TimelineId::Home(ADA), entries: ids.iter().map(entry).collect() }
    }

    #[test]
    fn a_tweet_that_only_one_look_missed_was_on_its_way() {
        assert_eq!(lacking(&[7, 5]).lasting_in(&lacking(&[9, 5])), Some(lacking(&[5])));
        assert_eq!(lacking(&[7]).lasting_in(&lacking(&[9])), None);
    }

    #[test]
    fn a_counter_that_is_catching_up_is_no_fault() {
        let off_by = |excess| Fault::Miscounted { counter: Counter::Followers(ADA), excess };
        assert_eq!([-3, -1].map(|later| off_by(-3).lasting_in(&off_by(later))), [Some(off_by(-3)), None]);
    }

    #[test]
    fn many_lost_tweets_take_one_line() {
        let line = "the home of 1 lacks tweet 9, tweet 8, tweet 7, and 2 more";
        assert_eq!(lacking(&[9, 8, 7, 6, 5]).to_string(), line);
    }
}
