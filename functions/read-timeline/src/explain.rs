use flockline_api::{Acting, Answer, FromQuery, Id, Params, Path, RawQuery, Result};
use flockline_engine::timelines::home::{self, Placement};
use flockline_engine::use_case::ExplainHome;
use flockline_model::visibility::Through;
use flockline_model::{CommunityId, TweetId, UserId};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa::openapi::Ref;

pub struct Explained(TweetId);

impl FromQuery for Explained {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        query
            .parameter("tweet_id", "The tweet to explain.")
            .required(|| Ref::from_schema_name(Id::name()))
            .map(Self)
    }
}

#[derive(Serialize, ToSchema)]
pub struct Explanation {
    #[schema(value_type = Id)]
    tweet_id: TweetId,
    /// Whether paging through home shows this tweet, itself or as `shown_as`.
    in_home: bool,
    /// Why it shows: `own`, `following`, `community`, `hashtag` or `retweeted`. Why not: `in_transit`, `undelivered`,
    /// `not_found`, `deleted`, `author_suspended`, `tweet_withheld`, `author_withheld`, `blocking`, `blocked_by`,
    /// `muting`, `protected`, `members_only`, `muted_word`, `retweets_off`, `not_following`, `reply_to_stranger` or
    /// `stays_in_community`.
    #[schema(value_type = String)]
    reason: Placement,
    /// `retweet` or `quote`, if the reason lies with a tweet that this one shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    through: Option<Through>,
    /// The retweet that takes its place.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Id>)]
    shown_as: Option<TweetId>,
    /// The community that brings it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Id>)]
    community_id: Option<CommunityId>,
    /// The followed hashtag that brings it, without its sign.
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<String>,
    detail: String,
}

/// Explain why a tweet is, or is not, in one's home timeline
#[utoipa::path(
    get, path = "/2/users/{id}/timelines/explain", tag = "timelines", params(Params<Explained>),
    responses((status = OK, body = Answer<Explanation>))
)]
pub async fn explain(
    Acting(actor): Acting<ExplainHome>,
    Path(id): Path<UserId>,
    Params(Explained(tweet_id)): Params<Explained>,
) -> Result<Answer<Explanation>> {
    let explanation = home::explain(actor.must_own(id)?, tweet_id).await?;
    let (in_home, detail) = (explanation.is_in_home(), explanation.sentence());
    let home::Explanation { placement: reason, through, shown_as, community: community_id, hashtag: tag } =
        explanation;
    Ok(Answer::of(Explanation { tweet_id, in_home, reason, through, shown_as, community_id, tag, detail }))
}
