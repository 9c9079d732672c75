//! The crate's promises, tested through its public interface.

#![cfg(test)]

mod entities;
mod language;
mod length;
mod properties;
mod search;
mod terms;

use flockline_model::{Tweet, TweetId, UserId};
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
