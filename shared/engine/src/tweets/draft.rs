//! A tweet as it is asked for, and all that can be checked about it without reading anything.

use flockline_model::{
    CommunityId, Media, Origin, Poll, ReplySettings, Settings, Tweet, TweetId, UploadId, UserId,
    check_category, token,
};
use flockline_store::claims::ClaimKey;
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::{Invalid, check, polls};

pub(crate) const LONGEST_ALT_TEXT: usize = 1000;

#[derive(Default)]
pub struct NewTweet {
    pub text: Option<String>,
    /// Those that the app hosts. The author's `uploads` follow them.
    pub media: Option<Vec<Media>>,
    pub uploads: Vec<UploadId>,
    pub poll: Option<Poll>,
    pub parent: Option<TweetId>,
    pub quoted: Option<TweetId>,
    /// The app's own id for the post: unique among its author's for good.
    pub external_id: Option<String>,
    pub custom: Option<Box<RawValue>>,
    pub category: Option<String>,
    pub reply_settings: Option<ReplySettings>,
    /// A reply takes its parent's.
    pub community: Option<CommunityId>,
    /// Whether a post to a community goes to the author's followers too.
    pub with_followers: bool,
    /// Set if it is no new tweet, but an edit of this one.
    pub replaces: Option<TweetId>,
    /// The same key within 24 hours gives the same tweet.
    pub idempotency_key: Option<String>,
    /// For services only. An imported post notifies no one.
    pub import: Option<Import>,
}

#[derive(Default)]
pub struct Import {
    /// Makes the import repeatable for a post that has no `external_id`.
    pub key: Option<String>,
    pub created_at: Option<Timestamp>,
    pub lang: Option<String>,
}

/// A tweet that lacks only its id and what must be looked up.
pub(super) struct Draft {
    pub tweet: Tweet,
    pub parent: Option<TweetId>,
    pub quoted: Option<TweetId>,
    pub claims: Vec<ClaimKey>,
    pub origin: Origin,
    pub created_at: Option<Timestamp>,
}

impl NewTweet {
    /// Whether it could be posted, as far as can be told without reading anything.
    pub fn validate(self, settings: &Settings, now: Timestamp) -> Result<(), Invalid> {
        self.check(UserId::MIN, settings, now).map(drop)
    }

    pub(super) fn check(self, author: UserId, settings: &Settings, now: Timestamp) -> Result<Draft, Invalid> {
        let Self {
            text, media, parent, quoted, external_id, custom, category, idempotency_key, import, ..
        } = self;
        let reply_settings = self.reply_settings.unwrap_or_default();
        if parent.is_some() && !reply_settings.is_open() {
            return Err(Invalid::ReplySettingsOnReply);
        }
        let (community, with_followers) = (self.community, self.with_followers);
        if with_followers && (community.is_none() || parent.is_some()) {
            return Err(Invalid::SharingWithFollowers);
        }
        category.as_deref().map(check_category).transpose()?;
        let (text, media, category) =
            (text.unwrap_or_default(), media.unwrap_or_default(), category.unwrap_or_default());
        let uploads = self.uploads.into_iter().unique().collect_vec();
        let has_media = !media.is_empty() || !uploads.is_empty();
        let poll = self.poll.map(|poll| polls::checked(poll, &text, has_media)).transpose()?;
        check_is_not_empty(&text, has_media, &category)?;
        flockline_text::validate(&text, settings.max_tweet_length).map_err(Invalid::Text)?;
        check_media(&media, &uploads, settings.max_media)?;

        let origin = if import.is_some() { Origin::Imported } else { Origin::Live };
        let Import { key: import_key, created_at, lang } = import.unwrap_or_default();
        check::past(created_at, now)?;
        let lang = match lang {
            None => flockline_text::language(&text).to_owned(),
            Some(code) => flockline_text::canonical_language(&code).ok_or(Invalid::Language)?,
        };
        let checked = |what, key: Option<String>| key.map(|key| check::key(what, &key)).transpose();
        let (external_id, import_key) =
            (checked("`external_id`", external_id)?, checked("`import.key`", import_key)?);
        let custom =
            custom.as_deref().map(|it| check::custom_within(it, settings.max_custom_bytes)).transpose()?;
        let claims = [
            checked("Idempotency-Key", idempotency_key)?.map(ClaimKey::Idempotency),
            external_id.clone().map(ClaimKey::ExternalId),
            import_key.map(ClaimKey::Import),
        ];
        let entities = flockline_text::entities(&text);
        let tweet = Tweet {
            author,
            text,
            lang,
            entities,
            media,
            uploads,
            poll,
            external_id,
            custom,
            category,
            reply_settings,
            community,
            with_followers,
            imported: origin == Origin::Imported,
            ..Tweet::default()
        };
        Ok(Draft {
            tweet,
            parent,
            quoted,
            claims: claims.into_iter().flatten().collect(),
            origin,
            created_at,
        })
    }
}

pub(super) fn check_is_not_empty(text: &str, has_media: bool, category: &str) -> Result<(), Invalid> {
    let is_empty = !has_media && category.is_empty() && flockline_text::is_blank(text);
    if is_empty { Err(Invalid::EmptyTweet) } else { Ok(()) }
}

pub(super) fn check_media(media: &[Media], uploads: &[UploadId], most: usize) -> Result<(), Invalid> {
    let count = media.len() + uploads.len();
    if count > most {
        return Err(Invalid::TooManyMedia { count, most });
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
        let Tweet { text, media, external_id, custom, category, reply_settings, .. } = &self.tweet;
        let custom = custom.as_deref().and_then(|json| serde_json::from_str::<Value>(json).ok());
        let mut meaning = json!([text, media, external_id, custom, self.parent, self.quoted]);
        if !category.is_empty() {
            meaning = json!([meaning, category]);
        }
        if !reply_settings.is_open() {
            meaning = json!([meaning, {"reply_settings": reply_settings}]);
        }
        if let Some(community) = self.tweet.community {
            meaning = json!([meaning, {"community": community, "with_followers": self.tweet.with_followers}]);
        }
        if !self.tweet.uploads.is_empty() || self.tweet.poll.is_some() {
            meaning = json!([meaning, {"uploads": self.tweet.uploads, "poll": self.tweet.poll}]);
        }
        meaning.sort_all_objects();
        token::digest::<12>(meaning.to_string())
    }
}
