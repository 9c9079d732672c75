//! What goes over a socket: JSON, in text frames.

use flockline_api::{Includes, NotificationJson, TweetJson};
use flockline_model::TweetId;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_with::skip_serializing_none;

/// API Gateway refuses a larger message.
const LARGEST_EVENT: usize = 128 * 1024;

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Subscribe {
        id: String,
        channel: ChannelName,
        query: Option<String>,
        sync_token: Option<String>,
        #[serde(default)]
        viewer: bool,
    },
    Unsubscribe {
        id: String,
    },
    /// API Gateway closes a socket that has been idle for ten minutes.
    Ping {},
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChannelName {
    Home,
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
    /// Some of home is no longer cached. The client should page it from the top.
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
