use flockline_model::{Notification, NotificationKind, Stamp, TweetId, UserId};
use serde::Serialize;
use serde_with::skip_serializing_none;
use utoipa::ToSchema;

use super::{Id, wire_time};

#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
#[schema(as = Notification)]
pub struct NotificationJson {
    #[schema(value_type = Id)]
    id: Stamp,
    /// `mention`, `reply`, `quote`, `retweet`, `like`, `follow` or `tweet`.
    #[schema(value_type = String)]
    kind: NotificationKind,
    #[schema(value_type = Id)]
    actor_id: UserId,
    /// The actor's tweet; for a like or a retweet, your own.
    #[schema(value_type = Option<Id>)]
    tweet_id: Option<TweetId>,
    #[schema(format = DateTime)]
    created_at: String,
    unread: bool,
}

impl NotificationJson {
    pub fn new(notification: &Notification, unread: bool) -> Self {
        let Notification { id, kind, actor, tweet } = *notification;
        Self { id, kind, actor_id: actor, tweet_id: tweet, created_at: wire_time(id.time()), unread }
    }
}
