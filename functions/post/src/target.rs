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
