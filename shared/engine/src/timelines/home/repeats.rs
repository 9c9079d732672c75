//! A tweet shows once in home: in the newest place where it is visible, as a retweet or as itself.
//!
//! That can be told from the timeline alone. If it is rebuilt or cut between two pages, the page token tells.

use std::cmp::Reverse;
use std::collections::HashMap;

use flockline_model::timeline::TimelineId;
use flockline_model::{Entry, Fact, Facts, Stamp, Tweet, TweetId};
use flockline_store::{Result, map, retweets};

use super::place::{Cursor, Place};
use super::source::Home;
use crate::read::Reader;

const LOOKUPS_AT_ONCE: usize = 16;

impl Home {
    /// For those of these hydrated tweets that have one, the newest visible retweet that takes their place.
    pub(super) async fn newer_appearances(
        &self,
        ids: &[TweetId],
        reader: &mut Reader,
    ) -> Result<HashMap<TweetId, TweetId>> {
        let facts = &reader.facts;
        let tweets = ids.iter().filter_map(|id| facts.tweet(*id)).filter(|_| !self.exclude.retweets);
        let mut undecided = map(
            LOOKUPS_AT_ONCE,
            tweets.map(|tweet| async { Ok((tweet.id, self.rivals(tweet, facts).await?)) }),
        )
        .await?;
        let (mut superseded, mut wave) = (HashMap::new(), 1);
        // The newest rival nearly always settles it, so the others are fetched only if it is hidden.
        loop {
            undecided.retain(|(id, rivals)| !rivals.is_empty() && !superseded.contains_key(id));
            if undecided.is_empty() {
                return Ok(superseded);
            }
            let tried: Vec<_> =
                undecided.iter().flat_map(|(_, rivals)| rivals.iter().take(wave)).copied().collect();
            let mut visible = reader.visible(self.id.into(), &tried).await?;
            self.keep_counted_on_first_page(&mut visible, reader).await?;
            for (id, rivals) in &mut undecided {
                let winner = rivals.drain(..wave.min(rivals.len())).find(|rival| visible.contains(&rival.id));
                superseded.extend(winner.map(|winner| (*id, winner.id)));
            }
            wave *= 4;
        }
    }

    /// Takes out the retweets by accounts that were followed, listed or unmuted after the first page. One may lie above the
    /// cursor without having been shown, so it takes no tweet's place, and gets none of its own.
    pub(super) async fn keep_counted_on_first_page(
        &self,
        ids: &mut Vec<TweetId>,
        reader: &mut Reader,
    ) -> Result<()> {
        let retweeter = |id: &TweetId, facts: &Facts| {
            facts.tweet(*id).filter(|tweet| tweet.retweet_of.is_some()).map(|tweet| tweet.author)
        };
        let list = if let TimelineId::List(list) = self.id { Some(list) } else { None };
        if !self.is_first_page {
            let retweeters: Vec<_> = ids.iter().filter_map(|id| retweeter(id, &reader.facts)).collect();
            // Ties tell that an account is listed, but not since when.
            reader
                .facts
                .listed
                .retain(|(_, member), since| *since != Some(Stamp::MIN) || !retweeters.contains(member));
            let rows = |account| {
                list.map(|list| Fact::Listed(list, account)).into_iter().chain([Fact::Edge(account)])
            };
            reader.load(retweeters.into_iter().flat_map(rows).collect()).await?;
        }
        let heard_since = |id: &TweetId| {
            let retweeter = retweeter(id, &reader.facts)?;
            let edge = reader.facts.edges.get(&retweeter).copied().unwrap_or_default();
            let Some(list) = list else { return edge.heard_since() };
            edge.unmuted.max(*reader.facts.listed.get(&(list, retweeter))?)
        };
        ids.retain(|id| heard_since(id).is_none_or(|since| since < self.place.cursor.began));
        Ok(())
    }

    /// The newer retweets of what `tweet` shows, newest first.
    async fn rivals(&self, tweet: &Tweet, facts: &Facts) -> Result<Vec<Entry>> {
        let Place { cursor: Cursor { at_most, top, .. }, shown } = &self.place;
        let mut rivals = self.view.retweets_above(tweet.content_id(), tweet.id).to_vec();
        if (tweet.retweet_of.is_some() || tweet.counts.retweets > 0)
            && let Some(original) = facts.tweet(tweet.content_id())
        {
            let uncached_authors = if tweet.id <= self.view.floor {
                self.subscribed().await?.heard.clone()
            } else {
                let floors = self.view.higher_floors.iter();
                floors.filter(|(_, floor)| **floor > tweet.id).map(|(author, _)| *author).collect()
            };
            let uncached = retweets::among(&self.store, original, &uncached_authors).await?;
            let is_rival = |it: &Entry| tweet.id < it.id && it.id <= self.view.floor_of(it.author).min(*top);
            let was_passed_by = |it: &Entry| it.id > *at_most && shown.was_above_the_floor(it.id);
            rivals.extend(uncached.into_iter().filter(|it| is_rival(it) && !was_passed_by(it)));
            rivals.sort_unstable_by_key(|rival| Reverse(rival.id));
        }
        if self.is_rebuilt_since_first_page {
            rivals.retain(|rival| rival.id <= *at_most);
        }
        Ok(rivals)
    }
}
