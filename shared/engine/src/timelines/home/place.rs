//! What a page token of home holds.

use flockline_model::timeline::{Timeline, TimelineId, Watermark};
use flockline_model::{Stamp, TweetId, TweetRef, Via, token};
use flockline_store::home::Cached;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::read::PageRequest;

/// These keep a token small.
const MOST_ANTICIPATED: usize = 40;
const MOST_RETWEETS: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct Place {
    pub cursor: Cursor,
    pub shown: Shown,
}

/// All that the first release's tokens hold.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cursor {
    pub at_most: TweetId,
    /// When the first page was read, and the newest id and the positions at that time.
    pub began: Stamp,
    pub top: TweetId,
    pub first_page: Watermark,
    /// Parents of replies that have been shown, which had not been delivered themselves.
    #[serde(deserialize_with = "token::at_most::<MOST_ANTICIPATED, _, _>")]
    pub anticipated: Vec<TweetRef>,
}

/// A rebuild forgets when each retweet arrived, and so which of them earlier pages can have shown. This does not.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Shown {
    /// Of the timelines on the first page. The first release's tokens do not say.
    builds: Option<u32>,
    /// Home's, on the first page.
    floor: Option<TweetId>,
    /// The end of the id of each tweet lately shown as a retweet.
    #[serde(deserialize_with = "token::at_most::<MOST_RETWEETS, _, _>")]
    retweeted: Vec<[u8; 6]>,
}

impl Place {
    /// `unhidden_by_viewer` is for a timeline that is not the viewer's home.
    pub fn start(
        Cached { timelines, outlook, .. }: &Cached,
        unhidden_by_viewer: Option<Stamp>,
        now: Timestamp,
    ) -> Self {
        // A hashtag brings no retweets, and the id of a private tweet would tell that it has that tag.
        let newest = timelines.iter().map(|timeline| {
            let entries = timeline.entries.iter().map(|placed| placed.entry);
            entries
                .filter(|entry| entry.via != Via::Tag)
                .take(1)
                .fold(timeline.floor, |top, entry| top.max(entry.id))
        });
        let set_aside = timelines.iter().flat_map(|it| &it.build.set_aside).map(|(_, floor)| *floor);
        let ends = timelines.iter().map(|timeline| (timeline.head.epoch, timeline.end()));
        let cursor = Cursor {
            at_most: TweetId::MAX,
            began: Stamp::first_at(now + SignedDuration::from_millis(1)),
            top: newest.chain(set_aside).max().unwrap_or_default(),
            first_page: Watermark::new(ends).after(outlook.unhidden).after(unhidden_by_viewer),
            anticipated: Vec::new(),
        };
        let floor = timelines.first().map(|home| home.floor);
        Self { cursor, shown: Shown { builds: Some(builds(timelines)), floor, retweeted: Vec::new() } }
    }

    /// `None` at the start.
    pub fn of(page: &PageRequest, id: TimelineId) -> Result<Option<Self>> {
        if page.cursor::<()>(&starting_again(id)).is_ok() {
            return Ok(None);
        }
        page.cursor(&scope(id))
            .or_else(|_| Ok(page.cursor(&scope(id))?.map(|cursor| Self { cursor, shown: Shown::default() })))
    }

    pub fn into_token(mut self, at_most: TweetId, id: TimelineId) -> flockline_store::Result<String> {
        self.cursor.at_most = at_most;
        self.cursor.anticipated.retain(|parent| parent.id <= at_most);
        self.cursor.anticipated.truncate(MOST_ANTICIPATED);
        Ok(token::encode(&scope(id), &self)?)
    }

    pub fn token_of_the_start(id: TimelineId) -> flockline_store::Result<String> {
        Ok(token::encode(&starting_again(id), &())?)
    }
}

impl Shown {
    pub fn is_from_before_a_rebuild_of(&self, timelines: &[impl AsRef<Timeline>]) -> bool {
        self.builds.is_some_and(|first| first != builds(timelines))
    }

    /// Whether earlier pages may have looked for this id in the cache, where a late tweet was not yet.
    pub fn was_above_the_floor(&self, id: TweetId) -> bool {
        self.floor.is_some_and(|floor| id > floor)
    }

    pub fn add_retweet_of(&mut self, original: TweetId) {
        self.retweeted.insert(0, end_of(original));
        self.retweeted.truncate(MOST_RETWEETS);
    }

    pub fn has_retweet_of(&self, original: TweetId) -> bool {
        self.retweeted.contains(&end_of(original))
    }
}

fn builds(timelines: &[impl AsRef<Timeline>]) -> u32 {
    timelines.iter().fold(0, |all, timeline| all ^ timeline.as_ref().build.id)
}

fn end_of(id: TweetId) -> [u8; 6] {
    let [_, _, end @ ..] = id.get().to_be_bytes();
    end
}

fn scope(id: TimelineId) -> String {
    format!("home of {id}")
}

fn starting_again(id: TimelineId) -> String {
    format!("start of the home of {id}")
}
