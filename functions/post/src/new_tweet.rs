//! The body of `POST /2/tweets`.

use flockline_api::{Id, Problem, Result, id_or_number, ids_or_numbers};
use flockline_engine::tweets;
use flockline_model::{CommunityId, Media, MediaKind, Poll, ReplySettings, TweetId, UploadId, UserId};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"text": "Hello, #Flockline"}))]
pub struct NewTweet {
    /// May be left out if there is media or a category.
    text: Option<String>,
    media: Option<NewMedia>,
    /// It needs `text`, and excludes `media`.
    poll: Option<NewPoll>,
    reply: Option<Reply>,
    #[schema(value_type = Option<Id>)]
    quote_tweet_id: Option<TweetId>,
    /// The app's own id for the post: unique among its author's for good.
    external_id: Option<String>,
    /// The app's own object, up to `MaxCustomBytes`.
    #[schema(value_type = Option<Object>)]
    custom: Option<Box<RawValue>>,
    /// The app's own type for the post.
    #[schema(pattern = "^[a-z0-9_-]{1,32}$")]
    category: Option<String>,
    /// Who may reply, besides those whom it mentions. `following` means those whom the author follows.
    #[schema(value_type = Option<String>, pattern = "^(everyone|following|mentionedUsers|subscribers|verified)$")]
    reply_settings: Option<ReplySettings>,
    /// One that the author is a member of. A reply takes its parent's.
    #[serde(default, deserialize_with = "id_or_number")]
    #[schema(value_type = Option<Id>)]
    community_id: Option<CommunityId>,
    /// Sends a post to a community to the author's followers too.
    share_with_followers: Option<bool>,
    edit_options: Option<EditOptions>,
    import: Option<Import>,
}

/// Makes this an edit, like `PATCH /2/tweets/{id}`. The answer has the same id.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct EditOptions {
    #[schema(value_type = Id)]
    previous_post_id: TweetId,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMedia {
    /// Hosted by the app. There can be `MaxMedia` of these and `media_ids` together.
    items: Option<Vec<NewMediaItem>>,
    /// The author's own uploads.
    #[serde(default, deserialize_with = "ids_or_numbers")]
    #[schema(value_type = Option<Vec<Id>>)]
    media_ids: Option<Vec<UploadId>>,
    /// Accepted for X's clients, and not kept.
    #[serde(default, rename = "tagged_user_ids")]
    #[schema(value_type = Option<Vec<Id>>)]
    _tagged: Option<Vec<UserId>>,
}

impl NewMedia {
    /// What the app hosts, if media are given at all, and the uploads.
    pub fn parts(media: Option<Self>) -> Result<(Option<Vec<Media>>, Vec<UploadId>)> {
        match media {
            None => Ok((None, Vec::new())),
            Some(Self { items: None, media_ids: None, .. }) => {
                Err(Problem::invalid("`media` needs `items` or `media_ids`."))
            }
            Some(Self { items, media_ids, .. }) => Ok((
                Some(items.into_iter().flatten().map(Media::from).collect()),
                media_ids.unwrap_or_default(),
            )),
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewPoll {
    /// Of up to 25 characters each.
    #[schema(min_items = 2, max_items = 4)]
    options: Vec<String>,
    #[schema(minimum = 5, maximum = 10080)]
    duration_minutes: u32,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewMediaItem {
    #[schema(value_type = String, pattern = "^(photo|video|animated_gif)$")]
    r#type: MediaKind,
    /// Hosted by the app, and never fetched.
    #[schema(pattern = "^https?://")]
    url: String,
    width: Option<u32>,
    height: Option<u32>,
    #[schema(max_length = 1000)]
    alt_text: Option<String>,
}

impl From<NewMediaItem> for Media {
    fn from(NewMediaItem { r#type, url, width, height, alt_text }: NewMediaItem) -> Self {
        Self { kind: r#type, url, width, height, alt_text, upload: None }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Reply {
    #[schema(value_type = Id)]
    in_reply_to_tweet_id: TweetId,
    /// Accepted for X's clients. A reply mentions no one but those in its text.
    #[serde(default, rename = "exclude_reply_user_ids")]
    #[schema(value_type = Option<Vec<Id>>)]
    _excluded: Option<Vec<UserId>>,
}

/// For services only. An imported post notifies no one.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Import {
    /// Makes the import repeatable for a post that has no `external_id`.
    key: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    created_at: Option<Timestamp>,
    lang: Option<String>,
}

impl NewTweet {
    pub fn into_command(self, idempotency_key: Option<String>) -> Result<tweets::NewTweet> {
        let Self {
            text,
            media,
            poll,
            reply,
            quote_tweet_id,
            external_id,
            custom,
            category,
            reply_settings,
            community_id,
            share_with_followers,
            edit_options,
            import,
        } = self;
        let (media, uploads) = NewMedia::parts(media)?;
        Ok(tweets::NewTweet {
            text,
            media,
            uploads,
            poll: poll.map(|it| Poll { options: it.options, minutes: it.duration_minutes }),
            parent: reply.map(|reply| reply.in_reply_to_tweet_id),
            quoted: quote_tweet_id,
            external_id,
            custom,
            category,
            reply_settings,
            community: community_id,
            with_followers: share_with_followers.unwrap_or_default(),
            replaces: edit_options.map(|options| options.previous_post_id),
            idempotency_key,
            import: import.map(|Import { key, created_at, lang }| tweets::Import { key, created_at, lang }),
        })
    }
}
