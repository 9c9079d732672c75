//! The crate's promises, tested through its public interface.

#![cfg(test)]

mod entities;
mod grammar;
mod language;
mod length;
mod operators;
mod properties;
mod relevance;
mod search;
mod terms;

use flockline_model::{Tweet, TweetId, TweetRef, UserId};
use flockline_text::{Document, Query};

const AUTHOR: UserId = UserId::new(7);

fn tweet(text: &str) -> Tweet {
    let entities = flockline_text::entities(text);
    Tweet { id: TweetId::new(100), author: AUTHOR, text: text.into(), entities, ..Tweet::default() }
}

fn document(text: &str) -> Document {
    Document::new(&tweet(text), None)
}

fn query(text: &str) -> Query {
    Query::parse(text, 512).unwrap()
}

fn finds(wanted: &str, text: &str) -> bool {
    query(wanted).matches(&document(text))
}

fn reference(id: u64, author: u64) -> Option<TweetRef> {
    Some(TweetRef { id: TweetId::new(id), author: UserId::new(author) })
}
