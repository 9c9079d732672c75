//! Hashtags as sources. Two spellings are one tag if a search for either finds both.

use flockline_model::{EntityKind, TagId, Tweet, token};

use crate::{Term, entities};

#[derive(Clone, Debug)]
pub struct Hashtag {
    /// As it was written, without its sign.
    pub name: String,
    pub id: TagId,
}

impl Hashtag {
    /// With or without its sign. `None` unless it would be a hashtag, whole, in a tweet.
    pub fn parse(typed: &str) -> Option<Self> {
        let text = format!("#{}", typed.trim().strip_prefix(['#', '＃']).unwrap_or(typed.trim()));
        let whole = entities(&text)
            .pop()
            .filter(|it| (it.kind, it.start, it.end) == (EntityKind::Hashtag, 0, text.chars().count()));
        Some(Self::named(whole?.value(&text)))
    }

    pub fn all_in(tweet: &Tweet) -> impl Iterator<Item = Self> {
        let tags = tweet.entities.iter().filter(|entity| entity.kind == EntityKind::Hashtag);
        tags.map(|entity| Self::named(entity.value(&tweet.text)))
    }

    fn named(name: String) -> Self {
        Self { id: id_of(&Term::entity(EntityKind::Hashtag, &name)), name }
    }
}

impl Term {
    /// If it is a hashtag's.
    pub fn tag(&self) -> Option<TagId> {
        self.as_str().starts_with("tag:").then(|| id_of(self))
    }
}

fn id_of(term: &Term) -> TagId {
    TagId(token::digest_bytes(term.as_str()))
}
