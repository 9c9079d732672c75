//! Conditions that have no postings, and so can only narrow what other terms find.

use flockline_model::EntityKind;

use crate::document::Properties;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Filter {
    IsRetweet,
    IsReply,
    IsQuote,
    Has(EntityKind),
    HasMedia,
    HasImages,
    /// A canonical tag. One without subtags also covers those with: `zh` finds `zh-TW`.
    Language(String),
    MinLikes(u64),
    MinReplies(u64),
    MinRetweets(u64),
}

impl Filter {
    pub fn is(operand: &str) -> Option<Self> {
        Some(match operand.to_ascii_lowercase().as_str() {
            "retweet" => Self::IsRetweet,
            "reply" => Self::IsReply,
            "quote" => Self::IsQuote,
            _ => return None,
        })
    }

    pub fn has(operand: &str) -> Option<Self> {
        Some(match operand.to_ascii_lowercase().as_str() {
            "links" => Self::Has(EntityKind::Url),
            "mentions" => Self::Has(EntityKind::Mention),
            "hashtags" => Self::Has(EntityKind::Hashtag),
            "cashtags" => Self::Has(EntityKind::Cashtag),
            "media" => Self::HasMedia,
            "images" => Self::HasImages,
            _ => return None,
        })
    }

    pub fn accepts(&self, tweet: &Properties) -> bool {
        match self {
            Self::IsRetweet => tweet.is_retweet,
            Self::IsReply => tweet.is_reply,
            Self::IsQuote => tweet.is_quote,
            Self::Has(kind) => tweet.entities.contains(kind),
            Self::HasMedia => tweet.has_media,
            Self::HasImages => tweet.has_images,
            Self::Language(tag) => tweet.language == *tag || tweet.language.split('-').next() == Some(tag),
            Self::MinLikes(least) => tweet.counts.likes >= *least,
            Self::MinReplies(least) => tweet.counts.replies >= *least,
            Self::MinRetweets(least) => tweet.counts.retweets >= *least,
        }
    }
}
