//! The body of `POST /2/tweets`.

use flockline_model::{CommunityId, TweetId, UploadId};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value, json};
use serde_with::skip_serializing_none;

use super::row::Row;
use crate::import::keys::Shape;

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Body {
    text: Option<String>,
    external_id: Option<String>,
    media: Option<Value>,
    custom: Option<Box<RawValue>>,
    category: Option<String>,
    reply: Option<Value>,
    quote_tweet_id: Option<TweetId>,
    community_id: Option<CommunityId>,
    import: Option<Import>,
    edit_options: Option<Value>,
    #[serde(skip)]
    shape: Shape,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct Import {
    created_at: Timestamp,
    key: Option<String>,
    lang: Option<String>,
}

impl Body {
    /// `linked` is the tweet that it answers or quotes.
    pub fn new(
        row: Row,
        linked: Option<TweetId>,
        community_id: Option<CommunityId>,
        uploads: Vec<UploadId>,
        (created_at, key): (Timestamp, Option<String>),
    ) -> Self {
        let Row { text, lang, external_id, in_reply_to, media, custom, category, shape, .. } = row;
        Self {
            text: Some(text.unwrap_or_default()),
            external_id,
            media: if uploads.is_empty() { media } else { Some(json!({"media_ids": uploads})) },
            custom,
            category,
            reply: in_reply_to.as_ref().and(linked).map(|id| json!({"in_reply_to_tweet_id": id})),
            quote_tweet_id: linked.filter(|_| in_reply_to.is_none()),
            community_id,
            import: Some(Import { created_at, key, lang }),
            edit_options: None,
            shape,
        }
    }

    pub fn forget_key(&mut self) {
        self.import.iter_mut().for_each(|import| import.key = None);
    }

    /// An empty cell clears its field, and an absent column leaves it.
    pub fn into_edit_of(self, tweet: TweetId) -> Self {
        let media = self.media.or(self.shape.has("media").then(|| json!({"items": []})));
        let custom = self.custom.or(to_raw_value(&Map::new()).ok().filter(|_| self.shape.has("custom")));
        let text = self.text.filter(|text| !text.is_empty() || self.shape.has("text"));
        Self {
            text,
            media,
            custom,
            import: None,
            edit_options: Some(json!({"previous_post_id": tweet})),
            ..self
        }
    }
}
