//! From hydrated tweets to scores, and from a page token back to how each score came about.

use std::collections::HashMap;

use flockline_model::ranking::{Affinity, Contender, Formula, Signals, age_hours};
use flockline_model::{Edge, Fact, Facts, Stamp, Tweet, TweetCounts, TweetId};
use flockline_store::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::taste::Taste;
use crate::read::Reader;

/// When a ranking was made, and how fast home moved then.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Moment {
    at: Stamp,
    pace_hours: f64,
}

impl Moment {
    pub fn new(now: Timestamp, pace_hours: f64) -> Self {
        Self { at: Stamp::first_at(now), pace_hours }
    }

    /// Those that an id tells.
    pub fn signals(self, id: TweetId) -> Signals {
        Signals {
            age_hours: age_hours(id, self.at.time()),
            pace_hours: self.pace_hours,
            ..Signals::default()
        }
    }
}

/// What went into a score and may have changed by a later page. Tokens hold it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Workings {
    counts: [u64; 4],
    affinity: Affinity,
    following: bool,
    is_seen: bool,
    is_from_discover: bool,
    variety: f32,
}

/// The score is the formula over the inputs, times the variety.
pub struct Explanation {
    pub score: f64,
    pub inputs: Vec<(String, f64)>,
    pub variety: f64,
    pub is_seen: bool,
    pub is_from_discover: bool,
}

impl Workings {
    pub fn with_variety(self, variety: f32) -> Self {
        Self { variety, ..self }
    }

    pub fn explain(&self, id: TweetId, moment: Moment, formula: &Formula, facts: &Facts) -> Explanation {
        let content = content_of(id, facts);
        let (signals, custom) =
            (self.signals(id, content, moment), content.and_then(|it| it.custom.as_deref()));
        let Self { is_seen, is_from_discover, variety, .. } = *self;
        let (score, variety) = (formula.score(&signals, custom) * f64::from(variety), variety.into());
        Explanation { score, inputs: formula.inputs(&signals, custom), variety, is_seen, is_from_discover }
    }

    fn signals(&self, id: TweetId, content: Option<&Tweet>, moment: Moment) -> Signals {
        let Self { counts: [likes, retweets, replies, quotes], affinity, following, .. } = *self;
        let moment = if self.is_from_discover {
            Moment { pace_hours: Signals::SLOW_PACE_HOURS, ..moment }
        } else {
            moment
        };
        let has_media = content.is_some_and(|it| !it.media.is_empty());
        Signals {
            counts: TweetCounts { likes, retweets, replies, quotes },
            affinity,
            following,
            has_media,
            ..moment.signals(id)
        }
    }
}

fn content_of(id: TweetId, facts: &Facts) -> Option<&Tweet> {
    facts.tweet(facts.tweet(id)?.content_id())
}

/// What a community or a hashtag has brought may be by anyone.
pub async fn learn_who_is_followed(tweets: &[TweetId], reader: &mut Reader) -> Result<()> {
    let authors = tweets.iter().filter_map(|id| Some(reader.facts.tweet(*id)?.author));
    reader
        .load(authors.filter(|author| !reader.facts.is_surely_followed(*author)).map(Fact::Edge).collect())
        .await
}

/// A retweet has its original's counts, media and `custom`, and its own age and author.
pub fn score(
    home: &[TweetId],
    from_discover: &[TweetId],
    formula: &Formula,
    taste: &Taste,
    moment: Moment,
    Reader { facts, viewer, .. }: &Reader,
) -> (Vec<Contender>, HashMap<TweetId, Workings>) {
    let contend = |(id, is_from_discover): (TweetId, bool)| {
        let (author, content) = (facts.tweet(id)?.author, content_of(id, facts)?);
        let is_followed =
            facts.is_surely_followed(author) || facts.edges.get(&author).is_some_and(Edge::follows);
        let (TweetCounts { likes, retweets, replies, quotes }, is_seen) =
            (content.counts, taste.has_seen(content.id));
        let workings = Workings {
            counts: [likes, retweets, replies, quotes],
            affinity: taste.affinity(author),
            following: is_followed || viewer.id == Some(author),
            is_seen,
            is_from_discover,
            variety: 1.0,
        };
        let merit = formula.score(&workings.signals(id, Some(content), moment), content.custom.as_deref());
        let conversation = content.conversation();
        Some((
            Contender { id, author, conversation, is_seen, is_from_discover, merit, variety: 1.0 },
            (id, workings),
        ))
    };
    let all = home.iter().map(|id| (*id, false)).chain(from_discover.iter().map(|id| (*id, true)));
    all.filter_map(contend).unzip()
}
