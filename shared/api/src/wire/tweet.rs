use std::borrow::Cow;

use flockline_engine::read::ShownTweet;
use flockline_model::{CommunityId, Entity, EntityKind, ReplySettings, Tweet, TweetId, UserId, ViewerState};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;
use utoipa::ToSchema;

use super::attachments::{Attachments, is_sensitive};
use super::entities::Entities;
use super::shorten::shortened;
use super::{Id, Withheld, raw_json, wire_time};
use crate::Shape;

const RETWEET_LENGTH: usize = 140;

#[skip_serializing_none]
#[derive(Clone, Serialize, ToSchema)]
#[schema(as = Tweet)]
pub struct TweetJson {
    #[schema(value_type = Id)]
    pub id: TweetId,
    /// Exactly as posted. It is text, never markup.
    text: String,
    #[schema(value_type = Vec<Id>)]
    edit_history_tweet_ids: [TweetId; 1],
    #[schema(value_type = Vec<Id>)]
    edit_history_post_ids: [TweetId; 1],
    #[schema(value_type = Option<Id>)]
    author_id: Option<UserId>,
    #[schema(format = DateTime)]
    created_at: Option<String>,
    #[schema(value_type = Option<Id>)]
    conversation_id: Option<TweetId>,
    #[schema(value_type = Option<Id>)]
    in_reply_to_user_id: Option<UserId>,
    referenced_tweets: Option<Vec<Reference>>,
    referenced_posts: Option<Vec<Reference>>,
    lang: Option<String>,
    entities: Option<Entities>,
    attachments: Option<Attachments>,
    public_metrics: Option<TweetMetrics>,
    withheld: Option<Withheld>,
    possibly_sensitive: Option<bool>,
    /// A reply has that of its conversation's first tweet.
    #[schema(value_type = Option<String>)]
    reply_settings: Option<ReplySettings>,
    /// A reply has its parent's.
    #[schema(value_type = Option<Id>)]
    community_id: Option<CommunityId>,
    external_id: Option<String>,
    #[schema(value_type = Option<Object>)]
    custom: Option<Box<RawValue>>,
    /// A retweet has its original's.
    category: Option<String>,
    #[schema(format = DateTime)]
    edited_at: Option<String>,
    edit_controls: Option<EditControls>,
    /// In a tweet that answers none: the replies below it, at any depth.
    conversation_count: Option<u64>,
    viewer: Option<ViewerJson>,
    /// The newest two direct replies that the caller may see, newest first.
    #[schema(value_type = Option<Vec<Id>>)]
    latest_reply_ids: Option<Vec<TweetId>>,
    /// In a thread only: 1 for a direct reply.
    pub(crate) depth: Option<u32>,
    /// In a thread only: set on a reply that the author of its first tweet has hidden.
    pub(crate) hidden: Option<bool>,
}

/// What the caller has done with the tweet, or with a retweet's original.
#[derive(Clone, Serialize, ToSchema)]
#[schema(as = Viewer)]
struct ViewerJson {
    liked: bool,
    retweeted: bool,
    bookmarked: bool,
    /// In a poll that the caller has voted in, the position that they chose.
    #[serde(skip_serializing_if = "Option::is_none")]
    voted: Option<u8>,
}

/// What is left to its author. A service has no such limits.
#[derive(Clone, Serialize, ToSchema)]
struct EditControls {
    edits_remaining: u32,
    is_edit_eligible: bool,
    #[schema(format = DateTime)]
    editable_until: String,
}

impl EditControls {
    fn new(ShownTweet { tweet, editable_until, .. }: &ShownTweet) -> Option<Self> {
        Some(Self {
            edits_remaining: Tweet::MOST_OWN_EDITS.saturating_sub(tweet.own_edits),
            is_edit_eligible: tweet.retweet_of.is_none() && tweet.poll.is_none(),
            editable_until: wire_time((*editable_until)?),
        })
    }
}

#[derive(Clone, Serialize, ToSchema)]
struct Reference {
    /// `replied_to`, `quoted` or `retweeted`.
    r#type: &'static str,
    #[schema(value_type = Id)]
    id: TweetId,
}

/// Flockline counts neither bookmarks nor impressions, but clients require both keys.
#[derive(Clone, Serialize, ToSchema)]
struct TweetMetrics {
    retweet_count: u64,
    repost_count: u64,
    reply_count: u64,
    like_count: u64,
    quote_count: u64,
    bookmark_count: u64,
    impression_count: u64,
}

impl TweetJson {
    pub(crate) fn of(shown: &ShownTweet, shape: &Shape) -> Self {
        let (fields, tweet, content) = (&shape.tweet, &shown.tweet, shown.content());
        let (text, spans) = match &shown.original_username {
            Some(username) => retweet_text(content, username),
            None => (tweet.text.clone(), Cow::from(&tweet.entities)),
        };
        let links =
            [("retweeted", tweet.retweet_of), ("quoted", tweet.quote_of), ("replied_to", tweet.reply_to)];
        let references =
            links.into_iter().filter_map(|(r#type, other)| Some(Reference { r#type, id: other?.id }));
        let references = fields.pick("referenced_tweets", || non_empty(references.collect()));
        Self {
            id: tweet.id,
            edit_history_tweet_ids: [tweet.id],
            edit_history_post_ids: [tweet.id],
            author_id: fields.pick("author_id", || Some(tweet.author)),
            created_at: fields.pick("created_at", || Some(wire_time(tweet.id.time()))),
            conversation_id: fields.pick("conversation_id", || Some(tweet.conversation())),
            in_reply_to_user_id: fields.pick("in_reply_to_user_id", || Some(tweet.reply_to?.author)),
            referenced_posts: references.clone(),
            referenced_tweets: references,
            lang: fields.pick("lang", || Some(content.lang.clone())),
            entities: fields.pick("entities", || Entities::new(&text, &spans)),
            attachments: fields.pick("attachments", || Attachments::of(content)),
            public_metrics: fields.pick("public_metrics", || Some(TweetMetrics::new(tweet, content))),
            withheld: fields.pick("withheld", || Withheld::new(&content.withheld)),
            possibly_sensitive: fields
                .pick("possibly_sensitive", || Some(content.media.iter().any(is_sensitive))),
            reply_settings: fields.pick("reply_settings", || Some(content.reply_settings)),
            community_id: fields.pick("community_id", || content.community),
            external_id: fields.pick("external_id", || tweet.external_id.clone()),
            custom: fields.pick("custom", || raw_json(tweet.custom.as_ref()?)),
            category: fields.pick("category", || Some(content.category.clone()).filter(|it| !it.is_empty())),
            edited_at: fields.pick("edited_at", || content.edited_at.map(wire_time)),
            edit_controls: fields.pick("edit_controls", || EditControls::new(shown)),
            conversation_count: fields.pick("conversation_count", || {
                content.reply_to.is_none().then_some(content.counts.replies + content.deep_replies)
            }),
            viewer: shown.viewer_state.map(|ViewerState { liked, retweeted, bookmarked, voted }| {
                ViewerJson { liked, retweeted, bookmarked, voted }
            }),
            latest_reply_ids: shown.latest_replies.clone(),
            depth: None,
            hidden: None,
            text,
        }
    }
}

impl TweetMetrics {
    fn new(tweet: &Tweet, content: &Tweet) -> Self {
        Self {
            retweet_count: content.counts.retweets,
            repost_count: content.counts.retweets,
            reply_count: tweet.counts.replies,
            like_count: tweet.counts.likes,
            quote_count: tweet.counts.quotes,
            bookmark_count: 0,
            impression_count: 0,
        }
    }
}

fn non_empty<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}

/// `RT @name: …`, with those of the original's entities that survive the cut.
fn retweet_text(original: &Tweet, username: &str) -> (String, Cow<'static, [Entity]>) {
    let prefix = format!("RT @{username}: ");
    let whole = format!("{prefix}{}", original.text);
    let text = shortened(&whole, RETWEET_LENGTH);
    let kept = if text == whole { RETWEET_LENGTH } else { RETWEET_LENGTH - 1 };
    let mention =
        Entity { kind: EntityKind::Mention, start: 3, end: 4 + username.len(), user: Some(original.author) };
    let moved =
        |span: &Entity| Entity { start: span.start + prefix.len(), end: span.end + prefix.len(), ..*span };
    (
        text,
        [mention]
            .into_iter()
            .chain(original.entities.iter().map(moved).filter(|span| span.end <= kept))
            .collect(),
    )
}
