//! Open sockets, and what each has asked for.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use crate::connection_id::ConnectionId;
use crate::timeline::{Epoch, Position, Progress};
use crate::visibility::Viewer;
use crate::{Entry, UserId, token};

/// Whom a ticket, and then its socket, stands for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Holder {
    pub account: UserId,
    pub country: Option<String>,
    pub is_moderator: bool,
}

impl Holder {
    pub fn viewer(&self) -> Viewer {
        Viewer { id: Some(self.account), country: self.country.clone() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Connection {
    pub id: ConnectionId,
    pub holder: Holder,
    pub opened: Timestamp,
    /// By [`Subscription::key`].
    pub subscriptions: BTreeMap<String, Subscription>,
    /// A packed [`HomeStream`], while there is a subscription to home.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub home: Option<String>,
    /// Whether its holder may have muted words. They are not looked for otherwise.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_mute_words: bool,
}

impl Connection {
    pub fn subscribed_home(&self) -> Option<(&Subscription, HomeStream)> {
        self.subscriptions
            .values()
            .find(|subscription| subscription.channel == Channel::Home)
            .zip(self.home_stream())
    }

    pub fn home_stream(&self) -> Option<HomeStream> {
        token::decode(HomeStream::SCOPE, self.home.as_ref()?).ok()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subscription {
    /// The client's own name for it.
    pub id: String,
    pub channel: Channel,
    /// Where it is listed as a [`Listener`].
    pub topics: Vec<Topic>,
    /// Whether its tweets come with what the holder has done with them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub viewer: bool,
}

impl Subscription {
    /// A name that is safe in keys and expressions, whatever the client chose.
    pub fn key(id: &str) -> String {
        format!("s{:016x}", token::hash(id))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Home,
    Notifications,
    Firehose,
    /// `names` are the accounts that the query's usernames stood for when it was made.
    Search {
        query: String,
        names: HashMap<String, UserId>,
    },
}

/// What a subscription can be found by.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// A celebrity's feed. A home timeline names its sockets itself.
    Feed(UserId),
    Inbox(UserId),
    Firehose,
    /// The digest of a search term.
    Term(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Listener {
    pub connection: ConnectionId,
    /// A [`Subscription::key`].
    pub subscription: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HomeStream {
    pub progress: Progress,
    /// The celebrities whose feeds it listens to.
    pub feeds: Vec<UserId>,
}

impl HomeStream {
    const SCOPE: &str = "home stream";

    pub fn pack(&self) -> Result<String, crate::Malformed> {
        token::encode(Self::SCOPE, self)
    }
}

/// Entries that one append put into a timeline, and the sockets that are open on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arrival {
    /// Whose home it is, unless it is a feed.
    pub reader: Option<UserId>,
    pub epoch: Epoch,
    /// The position of the first entry.
    pub start: Position,
    pub entries: Vec<Entry>,
    pub sockets: Vec<ConnectionId>,
}
