use flockline_engine::notifications::groups::Group;
use flockline_model::{Notification, NotificationKind, Stamp, TweetId, UserId};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;
use utoipa::ToSchema;

use super::{Id, raw_json, wire_time};

#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
#[schema(as = Notification)]
pub struct NotificationJson {
    #[schema(value_type = Id)]
    id: Stamp,
    /// `mention`, `reply`, `quote`, `retweet`, `like`, `follow`, `tweet`, `app`, `follow_request`,
    /// `follow_accepted` or `poll_ended`.
    #[schema(value_type = String)]
    kind: NotificationKind,
    /// The end of a poll has none, and the app's own may have none.
    #[schema(value_type = Option<Id>)]
    actor_id: Option<UserId>,
    /// The actor's tweet; for a like or a retweet, your own.
    #[schema(value_type = Option<Id>)]
    tweet_id: Option<TweetId>,
    #[schema(format = DateTime)]
    created_at: String,
    unread: bool,
    /// In the app's own.
    #[schema(value_type = Option<Object>)]
    custom: Option<Box<RawValue>>,
}

impl NotificationJson {
    pub fn new(notification: &Notification, unread: bool) -> Self {
        let (Notification { id, kind, tweet, .. }, actor_id) = (*notification, notification.named_actor());
        Self { id, kind, actor_id, tweet_id: tweet, created_at: wire_time(id.time()), unread, custom: None }
    }

    pub fn with_custom(self, custom: Option<&str>) -> Self {
        Self { custom: custom.and_then(raw_json), ..self }
    }
}

/// Its id, time and `unread` are those of its newest notification.
#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
#[schema(as = NotificationGroup)]
pub struct GroupJson {
    #[schema(value_type = Id)]
    id: Stamp,
    #[schema(value_type = String)]
    kind: NotificationKind,
    #[schema(value_type = Option<Id>)]
    tweet_id: Option<TweetId>,
    count: usize,
    /// The newest eight.
    #[schema(value_type = Vec<Id>)]
    actor_ids: Vec<UserId>,
    #[schema(format = DateTime)]
    created_at: String,
    unread: bool,
    #[schema(value_type = Option<Object>)]
    custom: Option<Box<RawValue>>,
}

impl GroupJson {
    pub(crate) fn new(Group { newest, count, actors }: &Group) -> Self {
        let Notification { id, kind, tweet, .. } = newest.notification;
        Self {
            id,
            kind,
            tweet_id: tweet,
            count: *count,
            actor_ids: actors.clone(),
            created_at: wire_time(id.time()),
            unread: newest.is_unread,
            custom: newest.custom.as_deref().and_then(raw_json),
        }
    }
}
