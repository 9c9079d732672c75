//! What Flockline reads in a tweet's text: its length, entities, language, topics and search terms, and
//! whether a query matches it. Nothing here does I/O or builds a large table at start-up.

mod apostrophe;
mod characters;
mod document;
mod emoji;
mod entities;
mod fold;
mod hashtag;
mod language;
mod length;
mod names;
mod query;
mod term;
mod token;
mod topics;
pub mod trends;

pub use document::Document;
pub use entities::entities;
pub use hashtag::Hashtag;
pub use language::{canonical_language, language};
pub use length::{InvalidText, is_blank, validate, weighted_length};
pub use names::{NameQuery, name_words};
pub use query::{InvalidKeyword, Keyword, Plan, Query, QueryError, Wording};
pub use term::Term;
pub use topics::{Topic, topics};
