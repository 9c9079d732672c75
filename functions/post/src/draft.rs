//! The body of `POST /2/tweets`, and all that can be checked about it without reading anything.

use flockline_api::{Id, Problem, Result, check};
use flockline_model::{Media, MediaKind, Settings, Tweet, TweetId, UserId, token};
use flockline_store::claims::ClaimKey;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use utoipa::ToSchema;

const MOST_MEDIA: usize = 4;
const LONGEST_ALT_TEXT: usize = 1000;
/// How far an importer's clock may be ahead of ours.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(1);

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"text": "Hello, #Flockline"}))]
pub struct NewTweet {
    /// May be left out if there is media.
    text: Option<String>,
    media: Option<NewMedia>,
    reply: Option<Reply>,
    #[schema(value_type = Option<Id>)]
    quote_tweet_id: Option<TweetId>,
    /// The app's own id for the post: unique among its author's for good.
    external_id: Option<String>,
    /// The app's own object, up to 2 KB.
    #[schema(value_type = Option<Object>)]
    custom: Option<Box<RawValue>>,
    pub import: Option<Import>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewMedia {
    #[schema(max_items = 4)]
    items: Vec<NewMediaItem>,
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
        Self { kind: r#type, url, width, height, alt_text }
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
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Import {
    /// Makes the import repeatable for a post that has no `external_id`.
    key: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    created_at: Option<Timestamp>,
    lang: Option<String>,
}

/// A tweet that lacks only its id and what must be looked up.
pub struct Draft {
    pub tweet: Tweet,
    pub parent: Option<TweetId>,
    pub quoted: Option<TweetId>,
    pub claims: Vec<ClaimKey>,
    pub imported: bool,
    pub created_at: Option<Timestamp>,
}

impl NewTweet {
    pub fn check(self, author: UserId, settings: &Settings, now: Timestamp) -> Result<Draft> {
        let text = self.text.unwrap_or_default();
        let media: Vec<_> = self.media.into_iter().flat_map(|media| media.items).map(Media::from).collect();
        if media.is_empty() && flockline_text::is_blank(&text) {
            return Err(Problem::invalid("The tweet is empty: it needs `text` or `media`."));
        }
        flockline_text::validate(&text, settings.max_tweet_length)
            .map_err(|error| Problem::invalid(format!("`text` is not valid: {error}.")))?;
        check_media(&media)?;

        let (imported, import) = (self.import.is_some(), self.import.unwrap_or_default());
        if import.created_at.is_some_and(|time| time < TweetId::MIN.time() || time > now + CLOCK_SKEW) {
            return Err(Problem::invalid("`created_at` must lie between the start of 2006 and now."));
        }
        let lang = match import.lang {
            None => flockline_text::language(&text).to_owned(),
            Some(code) => flockline_text::canonical_language(&code).ok_or_else(|| {
                Problem::invalid("`lang` must be a language code, such as `en` or `zh-TW`.")
            })?,
        };
        let external_id = self.external_id.map(|id| check::key("`external_id`", &id)).transpose()?;
        let import_key = import.key.map(|key| check::key("`import.key`", &key)).transpose()?;
        let claims =
            external_id.clone().map(ClaimKey::ExternalId).into_iter().chain(import_key.map(ClaimKey::Import));
        let custom = self.custom.as_deref().map(check::custom).transpose()?;
        let entities = flockline_text::entities(&text);
        Ok(Draft {
            claims: claims.collect(),
            tweet: Tweet { author, text, lang, entities, media, external_id, custom, ..Tweet::default() },
            parent: self.reply.map(|reply| reply.in_reply_to_tweet_id),
            quoted: self.quote_tweet_id,
            imported,
            created_at: import.created_at,
        })
    }
}

fn check_media(media: &[Media]) -> Result<()> {
    if media.len() > MOST_MEDIA {
        return Err(Problem::invalid(format!(
            "`media` has {} items; the most is {MOST_MEDIA}.",
            media.len()
        )));
    }
    media.iter().try_for_each(|item| {
        check::web_url("A media item's `url`", &item.url)?;
        check::length(
            "A media item's `alt_text`",
            item.alt_text.as_deref().unwrap_or_default(),
            LONGEST_ALT_TEXT,
        )
    })
}

impl Draft {
    /// The same for two requests that mean the same, however their JSON is spaced or ordered. Claims keep it
    /// for good, so a request's fingerprint must be the same in every release.
    pub fn fingerprint(&self) -> String {
        let Tweet { text, media, external_id, custom, .. } = &self.tweet;
        let custom = custom.as_deref().and_then(|json| serde_json::from_str::<Value>(json).ok());
        let mut meaning = json!([text, media, external_id, custom, self.parent, self.quoted]);
        meaning.sort_all_objects();
        token::digest::<12>(meaning.to_string())
    }
}
