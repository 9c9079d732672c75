use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};

use crate::record::record;
use crate::upload::Uploaded;
use crate::{CommunityId, Poll, ReplySettings, TweetId, UploadId, UserId, Votes};

record! {
    /// A tweet as it is stored. A deleted one stays as a tombstone: its references without its content.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct Tweet {
        pub id: TweetId => Lasting,
        pub author: UserId => Lasting,
        /// Empty in a retweet, which shows its original's text.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        pub text: String => Content,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        pub lang: String => Content,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub entities: Vec<Entity> => Content,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub media: Vec<Media> => Content,
        /// Those of every version. Its tombstone keeps them, so that their bytes can be removed.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub uploads: Vec<UploadId> => Lasting,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub poll: Option<Poll> => Content,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub reply_to: Option<TweetRef> => Lasting,
        /// The root of the thread, if this is a reply.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub root: Option<TweetId> => Lasting,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub quote_of: Option<TweetRef> => Lasting,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub retweet_of: Option<TweetRef> => Lasting,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub external_id: Option<String> => Content,
        /// The app's own object, as JSON text, so that its numbers and order survive.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub custom: Option<String> => Content,
        /// Empty if there is none. A retweet has its original's.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        pub category: String => Content,
        /// A reply has its parent's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub community: Option<CommunityId> => Lasting,
        /// Whether a post to a community goes to its author's followers too.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub with_followers: bool => Lasting,
        /// Whether it was given hashtags while it was protected or members-only. Those then never bring it to anyone, or
        /// their followers could count such tweets.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub tagged_in_private: bool => Lasting,
        /// A reply has its root's.
        #[serde(default, skip_serializing_if = "ReplySettings::is_open")]
        pub reply_settings: ReplySettings => Lasting,
        /// Whether the author of its root has taken this reply out of the thread.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub hidden: bool => Lasting,
        /// Whether it was first posted elsewhere, and so makes no trend.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub imported: bool => Lasting,
        /// The number of this version, from 0.
        #[serde(default, skip_serializing_if = "is_zero")]
        pub edits: u32 => Lasting,
        /// How many of those were the author's, and not a service's.
        #[serde(default, skip_serializing_if = "is_zero")]
        pub own_edits: u32 => Lasting,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub edited_at: Option<Timestamp> => Lasting,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub withheld: Vec<String> => Lasting,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub deleted: bool => Lasting,
        /// Whether the counters of its author and of the tweets it refers to include it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub counted: bool => Derived,
        /// Whether its likes and counters are spread over several keys. It is never undone.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub crowded: bool => Derived,
        /// Whether this retweet is listed in a shard, since its original was crowded.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub apart: bool => Derived,
        /// Whether this reply to a reply counts towards its root. Those of the first release do after a back-fill.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub counts_in_root: bool => Derived,
        /// In a root, the replies to its replies, at any depth.
        #[serde(default, skip_serializing_if = "is_zero", deserialize_with = "at_least_zero")]
        pub deep_replies: u64 => Derived,
        #[serde(flatten)]
        pub counts: TweetCounts => Derived,
        #[serde(flatten)]
        pub votes: Votes => Derived,
    }
}

impl Tweet {
    pub const MOST_OWN_EDITS: u32 = 5;

    /// For a reply to a reply, the root of its thread.
    pub fn distant_root(&self) -> Option<TweetId> {
        self.root.filter(|root| self.reply_to.is_some_and(|parent| parent.id != *root))
    }

    /// The tweets that it retweets, quotes or answers.
    pub fn references(&self) -> impl Iterator<Item = TweetRef> + use<> {
        [self.retweet_of, self.quote_of, self.reply_to].into_iter().flatten()
    }

    /// Whether following its author, or listing them, brings it.
    pub fn reaches_followers(&self) -> bool {
        self.community.is_none() || self.with_followers
    }

    pub fn has_hashtags(&self) -> bool {
        self.entities.iter().any(|entity| entity.kind == EntityKind::Hashtag)
    }

    pub fn conversation(&self) -> TweetId {
        self.root.unwrap_or(self.id)
    }

    /// The tweet whose content this one shows: its original, or itself.
    pub fn content_id(&self) -> TweetId {
        self.retweet_of.map_or(self.id, |original| original.id)
    }

    pub fn reference(&self) -> TweetRef {
        TweetRef { id: self.id, author: self.author }
    }

    /// The accounts that existed under the mentioned names when it was posted.
    pub fn mentioned(&self) -> impl Iterator<Item = UserId> {
        self.entities.iter().filter_map(|entity| entity.user)
    }

    /// The accounts that it answers or mentions.
    pub fn addressees(&self) -> impl Iterator<Item = UserId> {
        self.reply_to.map(|parent| parent.author).into_iter().chain(self.mentioned())
    }
}

/// What one account has done with a tweet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ViewerState {
    pub liked: bool,
    pub retweeted: bool,
    pub bookmarked: bool,
    /// The position of the option, from 1.
    pub voted: Option<u8>,
}

pub(crate) fn is_zero<N: Default + PartialEq>(number: &N) -> bool {
    *number == N::default()
}

/// Another tweet, with its author, so that both can be fetched in one batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TweetRef {
    pub id: TweetId,
    pub author: UserId,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TweetCounts {
    #[serde(deserialize_with = "at_least_zero")]
    pub likes: u64,
    #[serde(deserialize_with = "at_least_zero")]
    pub retweets: u64,
    #[serde(deserialize_with = "at_least_zero")]
    pub replies: u64,
    #[serde(deserialize_with = "at_least_zero")]
    pub quotes: u64,
}

/// A reply that was imported before its parent was never added to the parent's count, but may be taken off it.
/// Nor should any other wrong count make its record unreadable.
pub(crate) fn at_least_zero<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    i64::deserialize(deserializer).map(|count| count.try_into().unwrap_or(0))
}

/// A span of the text in code points, `end` exclusive, including any `#`, `$` or `@`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entity {
    #[serde(rename = "k")]
    pub kind: EntityKind,
    #[serde(rename = "s")]
    pub start: usize,
    #[serde(rename = "e")]
    pub end: usize,
    /// The account that a mention names, if there was one.
    #[serde(rename = "u", default, skip_serializing_if = "Option::is_none")]
    pub user: Option<UserId>,
}

impl Entity {
    /// The whole URL, or the tag or name without its sign.
    pub fn value(&self, text: &str) -> String {
        let sign = usize::from(self.kind != EntityKind::Url);
        text.chars().take(self.end).skip(self.start + sign).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntityKind {
    #[serde(rename = "#")]
    Hashtag,
    #[serde(rename = "$")]
    Cashtag,
    #[serde(rename = "@")]
    Mention,
    #[serde(rename = "/")]
    Url,
}

/// A picture or film: an upload, or one that the app hosts and Flockline never fetches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Media {
    #[serde(rename = "type")]
    pub kind: MediaKind,
    /// That of an upload is stored empty.
    pub url: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alt_text: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upload: Option<Uploaded>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MediaKind {
    Photo,
    Video,
    AnimatedGif,
}
