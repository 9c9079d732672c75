//! Full timelines, as a stack has after some weeks, without delivering hundreds of tweets to every reader.

use std::ops::Range;

use aws_sdk_dynamodb::types::AttributeValue::{self, B, L, N, S};
use flockline_model::timeline::{Body, CAPACITY, Head};
use flockline_model::{Entry, TweetId, UserId};
use flockline_testing::TestApp;
use jiff::{SignedDuration, Timestamp};

/// A head is anywhere between two folds.
const HEAD_LENGTHS: Range<usize> = 0..51;
/// Ids pack less well the further apart they are.
const BETWEEN_TWEETS: SignedDuration = SignedDuration::from_mins(2);

/// A timeline's worth of entries, oldest first, of which only those in `newest` have tweets.
pub fn entries(authors: &[UserId], newest: &[Entry]) -> Vec<Entry> {
    let end = newest.first().map_or_else(Timestamp::now, |entry| entry.id.time());
    let older = (1..=(CAPACITY + HEAD_LENGTHS.end) as i32)
        .rev()
        .zip(authors.iter().cycle())
        .map(|(age, author)| Entry::plain(TweetId::mint(end - BETWEEN_TWEETS * age), *author));
    older.chain(newest.iter().copied()).collect()
}

pub fn list(entries: &[Entry]) -> AttributeValue {
    L(entries.iter().map(|entry| B(entry.pack().into())).collect())
}

/// Writes them into the empty home of a new account.
pub async fn fill_home(app: &TestApp, reader: UserId, entries: &[Entry]) {
    let (folded, unfolded) = entries.split_at(entries.len() - reader.get() as usize % HEAD_LENGTHS.end);
    let head = Head { entries: folded.to_vec(), ..Head::new(None) };
    let body = Body::rebuilt(&head, Vec::new()).fold(&head);
    let update = |item: &str, expression| {
        let update = app.dynamodb().update_item().table_name("TimelinesTable").update_expression(expression);
        let update = update.key("pk", S(reader.to_string())).key("sk", S(item.into()));
        update.expression_attribute_values(":upto", N(body.upto.to_string()))
    };
    let body = update("body", "SET e = :entries, upto = :upto, floor = :floor")
        .expression_attribute_values(":entries", B(body.pack_entries().unwrap().into()))
        .expression_attribute_values(":floor", S(body.floor.to_string()));
    let head = update("head", "SET e = :entries, #base = :upto")
        .expression_attribute_names("#base", "base")
        .expression_attribute_values(":entries", list(unfolded));
    tokio::try_join!(body.send(), head.send()).unwrap();
}
