//! The keys of each kind of file, and what databases usually call them.

/// A kind of file.
pub struct Kind {
    /// As its option is called.
    pub name: &'static str,
    pub keys: &'static [Key],
}

pub struct Key {
    pub name: &'static str,
    pub holds: Holds,
    /// In any letter case or style. None is taken if the file has the key's own name.
    pub usual_names: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Subject,
    /// An id that may be absent, and so may have been through a float.
    Reference,
    Text,
    Word,
    Flag,
    Time,
    Object,
    Media,
}

const fn key(name: &'static str, holds: Holds, usual_names: &'static [&'static str]) -> Key {
    Key { name, holds, usual_names }
}

use Holds::*;

const CUSTOM: Key = key("custom", Object, &[]);
const COMMUNITY: Key = key("community", Reference, &["community_id", "group_id", "club_id"]);
#[rustfmt::skip]
const CREATED_AT: Key = key("created_at", Time, &[
    "created", "created_on", "created_time", "date_created", "creation_date", "posted_at", "published_at", "inserted_at",
    "timestamp", "datetime", "date", "time",
]);

pub const ALL: [&Kind; 6] = [&ACCOUNTS, &FOLLOWS, &COMMUNITIES, &MEMBERSHIPS, &POSTS, &LIKES];

pub const ACCOUNTS: Kind = Kind {
    name: "accounts",
    keys: &[
        key("subject", Subject, &["id", "user_id", "account_id", "sub", "uid", "uuid"]),
        key("username", Word, &["handle", "screen_name", "login"]),
        key("name", Text, &["display_name", "full_name"]),
        key("description", Text, &["bio", "about"]),
        key(
            "profile_image_url",
            Word,
            &["avatar_url", "profile_picture_url", "picture_url", "photo_url", "image_url"],
        ),
        key("protected", Flag, &["is_protected", "private", "is_private", "locked", "is_locked"]),
        CUSTOM,
    ],
};

/// Its own reader tells the titles of the first two apart, since their order matters.
pub const FOLLOWS: Kind = Kind {
    name: "follows",
    keys: &[
        key("follower", Subject, &[]),
        key("followee", Subject, &[]),
        key("pending", Flag, &["is_pending"]),
    ],
};

pub const COMMUNITIES: Kind = Kind {
    name: "communities",
    keys: &[
        key("external_id", Reference, &["id", "community_id", "group_id", "club_id"]),
        key("name", Text, &["title"]),
        key("description", Text, &["about"]),
        key("access", Word, &[]),
        key("private", Flag, &["is_private", "members_only"]),
        key("join_policy", Word, &[]),
        key("admin", Reference, &["admin_id", "owner", "owner_id", "creator_id", "created_by"]),
        CUSTOM,
    ],
};

pub const MEMBERSHIPS: Kind = Kind {
    name: "memberships",
    keys: &[
        COMMUNITY,
        key("subject", Subject, &["user_id", "member_id", "account_id"]),
        key("role", Word, &[]),
    ],
};

pub const POSTS: Kind = Kind {
    name: "posts",
    keys: &[
        key("author", Subject, &["user_id", "author_id", "account_id", "owner_id", "creator_id"]),
        key("text", Text, &["body", "content", "message", "caption", "full_text"]),
        CREATED_AT,
        key("lang", Word, &["language"]),
        key("external_id", Reference, &["id", "post_id", "tweet_id", "status_id"]),
        key(
            "in_reply_to",
            Reference,
            &["parent_id", "parent_post_id", "in_reply_to_id", "reply_to", "reply_to_id"],
        ),
        key("in_reply_to_author", Reference, &[]),
        key(
            "retweet_of",
            Reference,
            &["retweet_of_id", "repost_of", "repost_of_id", "reblog_of_id", "original_post_id"],
        ),
        key("retweet_of_author", Reference, &[]),
        key("media", Media, &["image_url", "photo_url", "media_url"]),
        key("category", Word, &[]),
        COMMUNITY,
        CUSTOM,
    ],
};

pub const LIKES: Kind = Kind {
    name: "likes",
    keys: &[
        key("subject", Subject, &["user_id", "account_id", "liker_id"]),
        key("external_id", Reference, &["post_id", "tweet_id", "status_id"]),
        key("author", Reference, &["author_id", "post_author_id"]),
        CREATED_AT,
    ],
};

impl Key {
    /// Whether several kinds of file have it.
    pub fn is_shared(&self) -> bool {
        ALL.iter().filter(|kind| kind.keys.iter().any(|key| key.name == self.name)).count() > 1
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// The manual's table of names is this one.
    #[test]
    fn the_manual_lists_every_usual_name() {
        let listed = |names: &[&str]| names.iter().map(|name| format!("`{name}`")).join(", ");
        let keys = ALL
            .iter()
            .flat_map(|kind| kind.keys.iter().map(move |key| (kind.name, key)))
            .filter(|(_, key)| !key.usual_names.is_empty());
        let table = keys
            .map(|(kind, key)| format!("| {kind} | `{}` | {} |\n", key.name, listed(key.usual_names)))
            .join("");
        let page =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/import.md")).unwrap();
        assert!(page.contains(&table), "docs/import.md should have these rows:\n{table}");
    }
}
