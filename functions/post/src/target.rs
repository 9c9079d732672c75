use flockline_api::Id;
use flockline_model::TweetId;
use serde::Deserialize;
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TargetTweet {
    #[schema(value_type = Id)]
    pub tweet_id: TweetId,
}

/// The target of a like or a retweet.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Reaction {
    #[schema(value_type = Id)]
    pub tweet_id: TweetId,
    pub import: Option<ImportedReaction>,
}

/// For services only. What is imported notifies no one.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ImportedReaction {
    #[schema(value_type = Option<String>, format = DateTime)]
    pub created_at: Option<jiff::Timestamp>,
}
