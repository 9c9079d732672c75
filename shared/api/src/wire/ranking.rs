use flockline_engine::timelines::ranked::{Explanation, RankedTweet};
use serde::Serialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::TweetJson;
use crate::{Render, Shape};

#[derive(Serialize, ToSchema)]
#[schema(as = RankedTweet)]
pub struct RankedTweetJson {
    #[serde(flatten)]
    tweet: TweetJson,
    /// With `explain=true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    ranking: Option<ScoreJson>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Score)]
struct ScoreJson {
    /// The ranking's formula over the signals, times `variety`.
    score: f64,
    /// A number for each name that the formula may use, and `variety` and `seen`. What has been seen comes last.
    #[schema(value_type = Object)]
    signals: Map<String, Value>,
    /// `home` or `discover`.
    source: &'static str,
}

impl Render for RankedTweet {
    type Json = RankedTweetJson;

    fn render(&self, shape: &Shape) -> RankedTweetJson {
        RankedTweetJson {
            tweet: self.tweet.render(shape),
            ranking: self.explanation.as_ref().map(ScoreJson::of),
        }
    }
}

impl ScoreJson {
    fn of(Explanation { score, inputs, variety, is_seen, is_from_discover }: &Explanation) -> Self {
        let others = [("variety".to_owned(), *variety), ("seen".to_owned(), f64::from(u8::from(*is_seen)))];
        let number = |value: f64| {
            if f64::from(value as i32) == value { Value::from(value as i32) } else { value.into() }
        };
        let signals =
            inputs.iter().cloned().chain(others).map(|(name, value)| (name, number(value))).collect();
        Self { score: *score, signals, source: if *is_from_discover { "discover" } else { "home" } }
    }
}
