//! The newest replies to each tweet of a page.

use std::collections::{HashMap, VecDeque};

use flockline_model::{Entry, TweetId};
use flockline_store::{Result, Store, each, threads};
use itertools::Itertools;

use super::Reader;

const SHOWN: usize = 2;
/// How many more of a tweet's replies are tried each time, while too few of them may be seen.
const WAVES: [usize; 4] = [SHOWN, 6, 24, 68];
const FEWEST_ROWS: usize = 8;
const QUERIES_AT_ONCE: usize = 32;

struct Replies {
    parent: TweetId,
    visible: Vec<TweetId>,
    untried: VecDeque<Entry>,
    /// The highest id that may not have been listed yet.
    rest: Option<TweetId>,
}

impl Replies {
    fn is_settled(&self) -> bool {
        self.visible.len() >= SHOWN || (self.untried.is_empty() && self.rest.is_none())
    }

    async fn list_up_to(&mut self, wanted: usize, store: &Store) -> Result<()> {
        let Some(at_most) = self.rest.filter(|_| self.untried.len() < wanted) else { return Ok(()) };
        let limit = wanted.max(FEWEST_ROWS);
        let rows = threads::newest(store, self.parent, at_most, limit).await?;
        self.rest = rows.get(limit - 1).map(|last| last.entry.id.previous());
        self.untried.extend(rows.iter().filter(|row| !row.is_deleted).map(|row| row.entry));
        Ok(())
    }
}

impl Reader {
    /// Those that the viewer may see, less any that the author of their root has hidden, unless they are asked for.
    pub(crate) async fn visible_replies(
        &mut self,
        entries: &[Entry],
        with_hidden: bool,
    ) -> Result<Vec<TweetId>> {
        let mut visible = self.visible(self.replies(), entries).await?;
        visible.retain(|id| with_hidden || self.facts.tweet(*id).is_some_and(|reply| !reply.hidden));
        Ok(visible)
    }

    /// For the content of each of these hydrated tweets that has any, its newest visible replies, newest first.
    pub(super) async fn latest_replies(&mut self, ids: &[TweetId]) -> Result<HashMap<TweetId, Vec<TweetId>>> {
        let contents = ids.iter().filter_map(|id| self.facts.tweet(self.facts.tweet(*id)?.content_id()));
        let answered = contents.filter(|tweet| tweet.counts.replies > 0).map(|tweet| tweet.id).unique();
        let unread = |parent| Replies {
            parent,
            visible: Vec::new(),
            untried: VecDeque::new(),
            rest: Some(TweetId::MAX),
        };
        let mut all = answered.map(unread).collect_vec();
        for wave in WAVES {
            let mut open = all.iter_mut().filter(|replies| !replies.is_settled()).collect_vec();
            if open.is_empty() || (wave > SHOWN && self.store.is_running_low()) {
                break;
            }
            each(QUERIES_AT_ONCE, open.iter_mut().map(|replies| replies.list_up_to(wave, &self.store)))
                .await?;
            let tried =
                open.iter_mut().map(|it| it.untried.drain(..wave.min(it.untried.len())).collect_vec());
            let tried = tried.collect_vec();
            let visible = self.visible_replies(&tried.concat(), false).await?;
            for (replies, tried) in open.into_iter().zip(tried) {
                replies.visible.extend(tried.iter().map(|entry| entry.id).filter(|id| visible.contains(id)));
            }
        }
        Ok(all.into_iter().map(|it| (it.parent, it.visible.into_iter().take(SHOWN).collect())).collect())
    }
}
