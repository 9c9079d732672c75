//! A post that is ready to be sent.

use flockline_model::{CommunityId, TweetId};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::row::Row;
use super::threads::Parent;
use crate::import::destination::Destination;
use crate::import::failure::Failure;
use crate::import::name::{Name, PostName};
use crate::import::pipeline::{Record, Remark};

pub struct Post {
    pub row: Row,
    pub parent: Option<Parent>,
    pub created_at: Timestamp,
    /// Stands in for an external id, so that the server knows this post when it comes again.
    pub key: Option<String>,
}

impl Post {
    pub fn parent_in_file(&self) -> Option<&PostName> {
        self.parent.as_ref()?.in_file()
    }
}

/// The body of `POST /2/tweets`.
#[derive(Serialize)]
struct Body {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    external_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    media: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    custom: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reply: Option<Reply>,
    #[serde(skip_serializing_if = "Option::is_none")]
    community_id: Option<CommunityId>,
    import: Import,
}

#[derive(Serialize)]
struct Reply {
    in_reply_to_tweet_id: TweetId,
}

#[derive(Serialize)]
struct Import {
    created_at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lang: Option<String>,
}

impl Record for Post {
    const PLURAL: &str = "posts";

    fn claims(&self) -> Vec<Name> {
        self.row.name().map(Name::Post).into_iter().collect()
    }

    fn needs(&self) -> Option<Name> {
        self.parent_in_file().cloned().map(Name::Post)
    }

    async fn send(self, destination: &Destination) -> Result<Option<Remark>, Failure> {
        let Self { row, parent, created_at, key } = self;
        // Past 1,000 posts a second, the times that we give would run ahead of the clock.
        if let (None, Ok(lead)) = (row.created_at, created_at.duration_since(Timestamp::now()).try_into()) {
            tokio::time::sleep(lead).await;
        }
        let (reply, remark) = match parent {
            Some(parent) => {
                let (in_reply_to_tweet_id, remark) = parent.find(destination).await?;
                (Some(Reply { in_reply_to_tweet_id }), remark)
            }
            None => (None, None),
        };
        let community_id = match &row.community {
            Some(external_id) => Some(destination.community(external_id).await?),
            None => None,
        };
        let Row { author, text, lang, external_id, media, custom, .. } = row;
        let import = Import { created_at, key, lang };
        let body =
            Body { text: text.unwrap_or_default(), external_id, media, custom, reply, community_id, import };
        destination.post(&author, &body).await.map(|()| remark)
    }
}
