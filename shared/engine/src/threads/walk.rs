//! Goes through a tweet's descendants depth first, with a query for each reply that has replies of its own.

use std::collections::VecDeque;

use flockline_model::{Entry, Tweet, TweetId, token};
use flockline_store::threads::{self, Reply};
use serde::{Deserialize, Serialize};

use super::parent_of;
use crate::Result;
use crate::read::Reader;

/// In a token. The way back up from further down is found through the tweets themselves.
const MOST_LEVELS: usize = 32;
/// About as many as the smallest read pays for.
const FEWEST_ROWS: usize = 20;

/// The replies to one tweet that are yet to come.
#[derive(Serialize, Deserialize)]
struct Level {
    parent: TweetId,
    after: TweetId,
    depth: u32,
    #[serde(skip)]
    listed: VecDeque<Reply>,
    /// Whether there are none but those listed.
    #[serde(skip)]
    is_whole: bool,
}

impl Level {
    fn new(parent: TweetId, after: TweetId, depth: u32) -> Self {
        Self { parent, after, depth, listed: VecDeque::new(), is_whole: false }
    }

    fn is_spent(&self) -> bool {
        self.is_whole && self.listed.is_empty()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Place {
    /// Those that may have more to give, the deepest last.
    #[serde(deserialize_with = "token::at_most::<MOST_LEVELS, _, _>")]
    levels: Vec<Level>,
    /// Whether some above them have been left out of a token.
    lacks_levels: bool,
}

pub struct Walk {
    place: Place,
    root: TweetId,
}

impl Walk {
    /// `top` is hydrated.
    pub fn resume(top: TweetId, place: Option<Place>, reader: &Reader) -> Self {
        let start = || Place { levels: vec![Level::new(top, TweetId::MIN, 1)], lacks_levels: false };
        Self {
            place: place.unwrap_or_else(start),
            root: reader.facts.tweet(top).map_or(top, Tweet::conversation),
        }
    }

    /// The next `count` undeleted replies, with their depths. Fewer means that the thread or the budget ran out.
    pub async fn take(&mut self, count: usize, reader: &mut Reader) -> Result<Vec<(Entry, u32)>> {
        let (Place { levels, lacks_levels }, mut taken, mut calls) = (&mut self.place, Vec::new(), 0);
        while taken.len() < count
            && let Some(level) = levels.last_mut()
        {
            if let Some(reply) = level.listed.pop_front() {
                let (id, depth) = (reply.entry.id, level.depth);
                level.after = id;
                taken.extend((!reply.is_deleted).then_some((reply.entry, depth)));
                if reply.is_answered {
                    levels.pop_if(|level| level.is_spent());
                    levels.push(Level::new(id, TweetId::MIN, depth.saturating_add(1)));
                }
                continue;
            }
            if calls > 0 && reader.store.is_running_low() {
                break;
            }
            if !level.is_whole {
                let limit = (count - taken.len() + 1).max(FEWEST_ROWS << calls.min(3));
                level.listed = threads::oldest(&reader.store, level.parent, level.after, limit).await?.into();
                level.is_whole = level.listed.len() < limit;
                calls += 1;
            } else if let Some(Level { parent, depth, .. }) = levels.pop()
                && levels.is_empty()
                && *lacks_levels
                && depth > 1
            {
                levels.push(Level::new(parent_of(parent, self.root, reader).await?, parent, depth - 1));
            }
        }
        Ok(taken)
    }

    /// `None` at the end.
    pub fn into_place(self) -> Option<Place> {
        let Place { mut levels, lacks_levels } = self.place;
        // With levels lacking, the highest is the way back up.
        let highest = levels.first().map(|level| level.depth).filter(|depth| lacks_levels && *depth > 1);
        levels.retain(|level| !level.is_spent() || Some(level.depth) == highest);
        let left_out = levels.drain(..levels.len().saturating_sub(MOST_LEVELS)).count();
        (!levels.is_empty()).then_some(Place { levels, lacks_levels: lacks_levels || left_out > 0 })
    }
}
