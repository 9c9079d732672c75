//! Hashtags, cashtags, mentions and URLs, by the rules of twitter-text v3.
//!
//! Each rule looks at the text on both sides of a position and answers with a length. The scan is linear: a
//! rule starts only at a sign or at the edge of a word, and no rule starts again in what it read in vain.

mod host;
mod tags;
mod url;

use flockline_model::{Entity, EntityKind};

pub use tags::is_username;
pub use url::scheme;

/// The entities of `text`, in order and never overlapping. Mentions are not yet resolved to accounts.
pub fn entities(text: &str) -> Vec<Entity> {
    scan(&text.chars().collect::<Vec<_>>())
}

pub fn scan(text: &[char]) -> Vec<Entity> {
    let mut found = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let (before, rest) = text.split_at(start);
        let Some((kind, length)) = entity(before, rest) else {
            start += 1;
            continue;
        };
        if length <= url::LONGEST || kind != EntityKind::Url {
            found.push(Entity { kind, start, end: start + length, user: None });
        }
        start += length;
    }
    found
}

fn entity(before: &[char], rest: &[char]) -> Option<(EntityKind, usize)> {
    match rest {
        ['#' | '＃', tag @ ..] => Some((EntityKind::Hashtag, 1 + tags::hashtag(before, tag)?)),
        ['@' | '＠', name @ ..] => Some((EntityKind::Mention, 1 + tags::mention(before, name)?)),
        ['$', symbol @ ..] => Some((EntityKind::Cashtag, 1 + tags::cashtag(before, symbol)?)),
        _ => Some((EntityKind::Url, url::url(before, rest)?)),
    }
}
