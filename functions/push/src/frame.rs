//! What goes over a socket: JSON, in text frames.

use flockline_api::{Includes, NotificationJson, TweetJson};
use flockline_model::{CommunityId, ListId, TweetId};
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_with::skip_serializing_none;

/// API Gateway refuses a larger message.
const LARGEST_EVENT: usize = 128 * 1024;

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Subscribe(Subscribe),
    Unsubscribe {
        id: String,
    },
    /// API Gateway closes a socket that has been idle for ten minutes.
    Ping {},
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subscribe {
    pub id: String,
    pub channel: ChannelName,
    pub query: Option<String>,
    pub list_id: Option<ListId>,
    pub community_id: Option<CommunityId>,
    pub sync_token: Option<String>,
    #[serde(default)]
    pub viewer: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChannelName {
    Home,
    List,
    Community,
    Notifications,
    Firehose,
    Search,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event<'a> {
    Subscribed {
        id: &'a str,
        sync_token: Option<String>,
    },
    Unsubscribed {
        id: &'a str,
    },
    Tweet {
        id: &'a str,
        data: Box<TweetJson>,
        includes: Option<Includes>,
        sync_token: Option<String>,
    },
    /// It may be of a tweet that the subscription never showed.
    Edit {
        id: &'a str,
        data: Box<TweetJson>,
        includes: Option<Includes>,
    },
    Delete {
        id: &'a str,
        data: Deletion,
        sync_token: Option<String>,
    },
    Notification {
        id: &'a str,
        data: NotificationJson,
        includes: Includes,
    },
    /// Some of the timeline is no longer cached. The client should page it from the top.
    Gap {
        id: &'a str,
        sync_token: String,
    },
    Error {
        id: Option<&'a str>,
        detail: &'a str,
        /// Set if the same frame may succeed when it is sent again.
        retry: Option<bool>,
    },
    Pong,
}

impl Event<'_> {
    /// An event that is too large keeps only its ids. Refused whole, it would stop home at that tweet for good.
    pub fn to_frame(&self) -> serde_json::Result<Vec<u8>> {
        let frame = serde_json::to_vec(self)?;
        if frame.len() <= LARGEST_EVENT {
            return Ok(frame);
        }
        let mut event = serde_json::to_value(self)?;
        if let Self::Tweet { .. } | Self::Edit { .. } = self {
            event["data"] = json!({ "id": event["data"]["id"] });
        }
        event["includes"] = json!({});
        event["truncated"] = true.into();
        serde_json::to_vec(&event)
    }
}

#[derive(Serialize)]
pub struct Deletion {
    pub id: TweetId,
}
