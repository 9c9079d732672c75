//! Open sockets, and what each has asked for.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use crate::connection_id::ConnectionId;
use crate::timeline::{Epoch, Position, Progress, TimelineId};
use crate::visibility::Viewer;
use crate::{CommunityId, Entry, ListId, Source, TweetId, UserId, token};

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
        HomeStream::unpack(self.home.as_ref()?)
    }

    /// Its subscriptions to timelines.
    pub fn streams(&self) -> impl Iterator<Item = Streaming> {
        self.subscriptions.values().filter_map(|subscription| self.streaming(&subscription.id))
    }

    /// The one that the client gave this id.
    pub fn streaming(&self, id: &str) -> Option<Streaming> {
        let subscription = self.subscriptions.get(&Subscription::key(id))?;
        let timeline = subscription.channel.timeline(self.holder.account)?;
        let stream = HomeStream::unpack(self.packed_stream(subscription)?)?;
        Some(Streaming { subscription: subscription.clone(), timeline, stream })
    }

    /// Home's lies apart from its subscription.
    pub fn packed_stream<'a>(&'a self, subscription: &'a Subscription) -> Option<&'a String> {
        if subscription.channel == Channel::Home { self.home.as_ref() } else { subscription.stream.as_ref() }
    }
}

pub struct Streaming {
    pub subscription: Subscription,
    pub timeline: TimelineId,
    pub stream: HomeStream,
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
    /// A packed [`HomeStream`], for a list or a community.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stream: Option<String>,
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
    List(ListId),
    Community(CommunityId),
    Notifications,
    Firehose,
    /// `names` are the accounts that the query's usernames stood for when it was made.
    Search {
        query: String,
        names: HashMap<String, UserId>,
    },
}

impl Channel {
    pub fn timeline(&self, holder: UserId) -> Option<TimelineId> {
        match *self {
            Self::Home => Some(TimelineId::Home(holder)),
            Self::List(id) => Some(TimelineId::List(id)),
            Self::Community(id) => Some(TimelineId::Community(id)),
            Self::Notifications | Self::Firehose | Self::Search { .. } => None,
        }
    }
}

/// What a subscription can be found by.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// A source's feed. A home or a list names its sockets itself.
    Feed(Source),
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

/// How far a socket has got in home, or in a timeline that works as home does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HomeStream {
    pub progress: Progress,
    /// The sources whose feeds it listens to.
    pub feeds: Vec<Source>,
}

impl HomeStream {
    const SCOPE: &str = "home stream";

    /// Authors come first, and as numbers. The first release's streams end there.
    pub fn pack(&self) -> Result<String, crate::Malformed> {
        let (authors, others): (Vec<UserId>, Vec<Source>) =
            self.feeds.iter().map(|it| it.author().ok_or(*it)).partition_result();
        token::encode(Self::SCOPE, &(&self.progress, authors, others))
    }

    fn unpack(packed: &str) -> Option<Self> {
        let without_others =
            |_| token::decode(Self::SCOPE, packed).map(|(progress, authors)| (progress, authors, Vec::new()));
        let (progress, authors, others): (_, Vec<UserId>, _) =
            token::decode(Self::SCOPE, packed).or_else(without_others).ok()?;
        Some(Self { progress, feeds: authors.into_iter().map(Source::Author).chain(others).collect() })
    }
}

/// Entries that one append put into a timeline, and the sockets that are open on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arrival {
    /// Whose home it is, if it is one.
    pub reader: Option<UserId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub list: Option<ListId>,
    pub epoch: Epoch,
    /// The position of the first entry.
    pub start: Position,
    pub entries: Vec<Entry>,
    /// Those of them that [came first by another source](crate::timeline::Head::echoes).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub echoes: Vec<TweetId>,
    pub sockets: Vec<ConnectionId>,
}

impl Arrival {
    /// `None` for a feed.
    pub fn subscriber(&self) -> Option<TimelineId> {
        self.reader.map(TimelineId::Home).or(self.list.map(TimelineId::List))
    }
}
