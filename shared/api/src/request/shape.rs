//! Fields and expansions, under X's classic names and its newer ones. A name that X knows is accepted even
//! if Flockline has nothing to put there, because clients ask for those as a matter of course.

use std::sync::LazyLock;

use flockline_engine::read::Expansions;

use super::{FromQuery, RawQuery};
use crate::Result;

#[rustfmt::skip]
const TWEET_FIELDS: &[&str] = &[
    "article", "article_title", "attachments", "author_id", "card_uri", "community_id", "context_annotations",
    "conversation_id", "created_at", "custom", "display_text_range", "edit_controls", "edit_history_post_ids",
    "edit_history_tweet_ids", "entities", "external_id", "geo", "id", "in_reply_to_user_id", "lang",
    "matched_media_notes", "media_metadata", "non_public_metrics", "note_post", "note_request_suggestions",
    "note_tweet", "organic_metrics", "paid_partnership", "possibly_sensitive", "promoted_metrics",
    "public_metrics", "referenced_posts", "referenced_tweets", "reply_settings", "scopes", "source",
    "suggested_source_links", "suggested_source_links_with_counts", "text", "withheld",
    "category", "conversation_count", "edited_at", "viewer",
];
#[rustfmt::skip]
const USER_FIELDS: &[&str] = &[
    "affiliation", "confirmed_email", "connection_status", "created_at", "custom", "description", "entities",
    "id", "is_identity_verified", "location", "most_recent_post_id", "most_recent_tweet_id", "name", "parody",
    "pinned_post_id", "pinned_tweet_id", "profile_banner_url", "profile_image_url", "protected",
    "public_metrics", "receives_your_dm", "subscribes_to_you", "subscription", "subscription_type", "url",
    "username", "verified", "verified_followers_count", "verified_type", "withheld", "subject", "retweets_off",
];
/// They take the edges between the viewer and the account.
const RELATION_FIELDS: &[&str] = &["connection_status", "retweets_off"];
#[rustfmt::skip]
const MEDIA_FIELDS: &[&str] = &[
    "alt_text", "duration_ms", "height", "media_key", "non_public_metrics", "organic_metrics",
    "preview_image_url", "promoted_metrics", "public_metrics", "type", "url", "variants", "width",
    "blurhash", "sensitive",
];
const LIST_FIELDS: &[&str] =
    &["created_at", "description", "follower_count", "id", "member_count", "name", "owner_id", "private"];

#[rustfmt::skip]
const COMMUNITY_FIELDS: &[&str] = &[
    "access", "created_at", "description", "id", "join_policy", "member_count", "name",
    "custom", "external_id", "membership",
];

const PLACE_FIELDS: &[&str] =
    &["contained_within", "country", "country_code", "full_name", "geo", "id", "name", "place_type"];
const POLL_FIELDS: &[&str] = &["duration_minutes", "end_datetime", "id", "options", "voting_status"];
#[rustfmt::skip]
const EXPANSIONS: &[&str] = &[
    "affiliation", "affiliation.user_id", "article.cover_media", "article.media_entities",
    "attachments.media_keys", "attachments.media_source_tweet", "attachments.poll_ids", "author_id",
    "edit_history_post_ids", "edit_history_tweet_ids", "entities.mentions.username",
    "entities.note.mentions.username", "geo.place_id", "in_reply_to_user_id", "most_recent_post_id",
    "most_recent_tweet_id", "pinned_post_id", "pinned_tweet_id", "referenced_posts", "referenced_tweets.id",
    "referenced_tweets.id.attachments.media_keys", "referenced_tweets.id.author_id", "username",
    "latest_reply_ids", "owner_id",
];

/// What an answer should hold beyond its defaults.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub(crate) tweet: Names,
    pub(crate) user: Names,
    pub(crate) media: Names,
    pub(crate) poll: Names,
    pub(crate) list: Names,
    pub(crate) community: Names,
    /// What the engine has to fetch for it.
    pub expansions: Expansions,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Names(Vec<&'static str>);

impl Names {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains(&name)
    }

    /// The value, if `name` was asked for.
    pub fn pick<T>(&self, name: &str, value: impl FnOnce() -> Option<T>) -> Option<T> {
        self.has(name).then(value).flatten()
    }
}

impl Shape {
    /// For events, whose client has no request in which to ask: every field that takes no further read, with
    /// authors, references, media and polls.
    pub fn full() -> &'static Self {
        static FULL: LazyLock<Shape> = LazyLock::new(|| Shape::all_but(&["viewer"]));
        &FULL
    }

    /// The same, and what the viewer has done with each tweet.
    pub fn full_with_viewer() -> &'static Self {
        static FULL: LazyLock<Shape> = LazyLock::new(|| Shape::all_but(&[]));
        &FULL
    }

    /// For the answer to a change: every field of a community that takes no further read.
    pub fn of_changed_community() -> Self {
        Self { community: Names(COMMUNITY_FIELDS.into()), ..Self::default() }
    }

    /// For a copy that is kept as it was.
    pub(crate) fn without_counts() -> &'static Self {
        static SHAPE: LazyLock<Shape> =
            LazyLock::new(|| Shape::all_but(&["viewer", "public_metrics", "conversation_count"]));
        &SHAPE
    }

    fn all_but(left_out: &[&str]) -> Self {
        let is_wanted = |field: &&str| !RELATION_FIELDS.contains(field) && !left_out.contains(field);
        let [tweet, user] =
            [TWEET_FIELDS, USER_FIELDS].map(|all| all.iter().copied().filter(is_wanted).collect());
        let references = ["referenced_tweets.id.author_id", "referenced_tweets.id.attachments.media_keys"];
        let expansions =
            [&["author_id", "attachments.media_keys", "attachments.poll_ids"][..], &references].concat();
        Self { poll: Names(POLL_FIELDS.into()), ..Self::new(tweet, user, MEDIA_FIELDS.into(), expansions) }
    }

    fn new(
        tweet: Vec<&'static str>,
        user: Vec<&'static str>,
        media: Vec<&'static str>,
        asked: Vec<&'static str>,
    ) -> Self {
        let (mut tweet, mut user) = (Names(tweet), Names(user));
        let mut expansions = Expansions {
            relations: RELATION_FIELDS.iter().any(|field| user.has(field)),
            account_counts: user.has("public_metrics"),
            viewer_state: tweet.has("viewer"),
            ..Expansions::default()
        };
        // An expansion turns on the fields, and the shorter expansions, that it follows.
        for name in asked {
            let (expansion, fields): (_, &[_]) = match name {
                "author_id" => (&mut expansions.authors, &[name]),
                "in_reply_to_user_id" => (&mut expansions.answered_accounts, &[name]),
                "entities.mentions.username" => (&mut expansions.mentioned_accounts, &["entities"]),
                "attachments.media_keys" => (&mut expansions.media, &["attachments"]),
                "attachments.poll_ids" => (&mut expansions.polls, &["attachments"]),
                "referenced_posts" | "referenced_tweets.id" => (&mut expansions.references, &[]),
                "referenced_tweets.id.author_id" => (&mut expansions.reference_authors, &["author_id"]),
                "referenced_tweets.id.attachments.media_keys" => {
                    (&mut expansions.reference_media, &["attachments"])
                }
                "latest_reply_ids" => (&mut expansions.latest_replies, &["author_id"]),
                "pinned_post_id" | "pinned_tweet_id" => (&mut expansions.pins, &[]),
                "owner_id" => (&mut expansions.owners, &[]),
                _ => continue,
            };
            *expansion = true;
            tweet.0.extend(fields);
        }
        expansions.references |= expansions.reference_authors || expansions.reference_media;
        if expansions.references || tweet.has("referenced_posts") {
            tweet.0.push("referenced_tweets");
        }
        if expansions.pins || user.has("pinned_post_id") {
            user.0.push("pinned_tweet_id");
        }
        Self { tweet, user, media: Names(media), expansions, ..Self::default() }
    }
}

impl FromQuery for Shape {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let tweet = query.parameter("tweet.fields", "Fields to add to tweets.").any_of(TWEET_FIELDS);
        let post = query.parameter("post.fields", "Another name for `tweet.fields`.").any_of(TWEET_FIELDS);
        let user = query.parameter("user.fields", "Fields to add to users.").any_of(USER_FIELDS);
        let media = query.parameter("media.fields", "Fields to add to media.").any_of(MEDIA_FIELDS);
        query.parameter("place.fields", "Accepted and never filled.").any_of(PLACE_FIELDS)?;
        let poll = Names(query.parameter("poll.fields", "Fields to add to polls.").any_of(POLL_FIELDS)?);
        let expansions = query.parameter("expansions", "Objects to add under `includes`.").any_of(EXPANSIONS);
        Ok(Self { poll, ..Self::new([tweet?, post?].concat(), user?, media?, expansions?) })
    }
}

/// The shape of an answer that holds lists.
pub struct ListShape(pub Shape);

impl FromQuery for ListShape {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let list = query.parameter("list.fields", "Fields to add to lists.").any_of(LIST_FIELDS);
        let mut shape = Shape::from_query(query)?;
        shape.list = Names(list?);
        shape.list.0.extend(shape.expansions.owners.then_some("owner_id"));
        shape.expansions.member_counts = shape.list.has("member_count") || shape.list.has("follower_count");
        Ok(Self(shape))
    }
}

/// The same for communities.
pub struct CommunityShape(pub Shape);

impl FromQuery for CommunityShape {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let community = Names(
            query.parameter("community.fields", "Fields to add to communities.").any_of(COMMUNITY_FIELDS)?,
        );
        let (member_counts, memberships) = (community.has("member_count"), community.has("membership"));
        Ok(Self(Shape {
            community,
            expansions: Expansions { member_counts, memberships, ..Expansions::default() },
            ..Shape::default()
        }))
    }
}
