use serde::{Deserialize, Deserializer, Serialize};

use crate::record::record;
use crate::{TweetId, UserId};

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
        /// Where a retweet is among those of its original.
        #[serde(default, skip_serializing_if = "Listed::is_together")]
        pub listed: Listed => Derived,
        #[serde(flatten)]
        pub counts: TweetCounts => Derived,
    }
}

impl Tweet {
    /// The tweets that it retweets, quotes or answers.
    pub fn references(&self) -> impl Iterator<Item = TweetRef> + use<> {
        [self.retweet_of, self.quote_of, self.reply_to].into_iter().flatten()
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

/// Two retweets by one account must have a row in common, also if their original became crowded between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Listed {
    /// In one list, where no tweet can become crowded.
    #[default]
    Together,
    /// There and in a shard, while the original is quiet.
    Twice,
    /// Only in a shard.
    Apart,
}

impl Listed {
    fn is_together(&self) -> bool {
        *self == Self::Together
    }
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

/// A picture or film that the app hosts. Flockline never fetches it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Media {
    #[serde(rename = "type")]
    pub kind: MediaKind,
    pub url: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alt_text: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MediaKind {
    Photo,
    Video,
    AnimatedGif,
}
