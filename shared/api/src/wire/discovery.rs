use flockline_engine::search::Why;
use flockline_model::UserId;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Id, TweetJson};

#[derive(Serialize, ToSchema)]
#[schema(as = Discovery)]
pub struct DiscoveryJson {
    #[serde(flatten)]
    tweet: TweetJson,
    /// `liked_by_followed`, `topic`, `liked_author`, `near_your_follows` or `popular`.
    reason: &'static str,
    /// The reason as a sentence.
    reason_text: String,
    /// For `liked_by_followed`, who liked it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Id>)]
    reason_user_id: Option<UserId>,
}

impl DiscoveryJson {
    pub(crate) fn new(tweet: TweetJson, why: &Why) -> Self {
        let (reason, reason_text) = match why {
            Why::LikedByFollowed(_) => ("liked_by_followed", "Liked by someone you follow".into()),
            Why::Topic(label) => ("topic", format!("Because you liked or opened tweets about {label}")),
            Why::LikedAuthor => ("liked_author", "From an author whose tweets you liked or opened".into()),
            Why::NearYourFollows => ("near_your_follows", "From an account close to those you follow".into()),
            Why::Popular => ("popular", "Popular now".into()),
        };
        let reason_user_id = if let Why::LikedByFollowed(account) = why { Some(*account) } else { None };
        Self { tweet, reason, reason_text, reason_user_id }
    }
}
