use axum::extract::State;
use flockline_api::{Answer, Caller, Exclude, FromQuery, Id, Params, Path, RawQuery, Reader, Result};
use flockline_model::visibility::{Hidden, Reason, Surface, Through};
use flockline_model::{TweetId, UserId, Window};
use flockline_store::Store;
use serde::Serialize;
use utoipa::ToSchema;

use super::Home;

pub struct Subject(TweetId);

impl FromQuery for Subject {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        query.required("tweet_id").map(Self)
    }
}

#[derive(Serialize, ToSchema)]
pub struct Explanation {
    #[schema(value_type = Id)]
    tweet_id: TweetId,
    /// Whether paging through home shows this tweet, itself or as `shown_as`.
    in_home: bool,
    /// Why it shows: `own`, `following` or `retweeted`. Why not: `in_transit`, `not_found`, `deleted`,
    /// `author_suspended`, `tweet_withheld`, `author_withheld`, `blocking`, `blocked_by`, `muting`,
    /// `not_following` or `reply_to_stranger`.
    #[schema(value_type = String)]
    reason: Why,
    /// `retweet` or `quote`, if the reason lies with a tweet that this one shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    through: Option<Through>,
    /// The retweet that takes its place.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Id>)]
    shown_as: Option<TweetId>,
    detail: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Why {
    Own,
    Following,
    Retweeted,
    InTransit,
    #[serde(untagged)]
    Hidden(Reason),
}

/// Explain why a tweet is, or is not, in one's home timeline
#[utoipa::path(
    get, path = "/2/users/{id}/timelines/explain", tag = "timelines", params(("tweet_id" = Id, Query)),
    responses((status = OK, body = Answer<Explanation>))
)]
pub async fn explain(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Params(Subject(tweet_id)): Params<Subject>,
) -> Result<Answer<Explanation>> {
    let (owner, mut reader) = (caller.must_own(id)?, Reader::strong(&store, &caller.viewer));
    let home = Home::open(&store, owner, None, Window::ALL, Exclude::default()).await?;
    reader.hydrate(&[tweet_id], Vec::new()).await?;
    let shown_as = home.newer_appearances(&[tweet_id], &mut reader).await?.remove(&tweet_id);
    let has_arrived = tweet_id <= home.view.floor
        || home.view.within(Window { oldest: tweet_id, newest: tweet_id }).next().is_some();
    let is_own = reader.facts.tweet(tweet_id).is_some_and(|tweet| tweet.author == owner);
    let (reason, through) = match reader.judge(Surface::Home, tweet_id) {
        _ if shown_as.is_some() => (Why::Retweeted, None),
        Err(Hidden { reason, through }) => (Why::Hidden(reason), through),
        Ok(()) if !has_arrived => (Why::InTransit, None),
        Ok(()) if is_own => (Why::Own, None),
        Ok(()) => (Why::Following, None),
    };
    let in_home = !matches!(reason, Why::InTransit | Why::Hidden(_));
    Ok(Answer::of(Explanation {
        tweet_id,
        in_home,
        reason,
        through,
        shown_as,
        detail: detail(reason, through),
    }))
}

fn detail(why: Why, through: Option<Through>) -> String {
    match (why, through) {
        (Why::Own, _) => "It shows because you wrote it.".into(),
        (Why::Following, _) => "It shows because you follow its author.".into(),
        (Why::Retweeted, _) => "It shows once, as the newest retweet of it that you can see.".into(),
        (Why::InTransit, _) => "It belongs in your home, and is still being delivered.".into(),
        (Why::Hidden(reason), None) => format!("It does not show: {reason}."),
        (Why::Hidden(reason), Some(Through::Retweet)) => {
            format!("It does not show, because of the tweet it retweets: {reason}.")
        }
        (Why::Hidden(reason), Some(Through::Quote)) => {
            format!("It does not show, because of the tweet it quotes: {reason}.")
        }
    }
}
