//! The posts file, and what each post needs before it is sent: a time, a key and its parent's id.

use std::collections::HashMap;

use aws_lc_rs::digest::{SHA256, digest};
use flockline_model::TweetId;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::destination::Destination;
use super::json::{self, optional_text};
use super::pipeline::{Failure, Name, Record};
use super::source::{Line, Lines, Source};
use super::subject::Subject;
use super::threads::{Parent, PostName, Threads, parents_first};

/// A line of the file.
#[derive(Deserialize)]
pub struct Row {
    pub author: Subject,
    text: Option<String>,
    #[serde(default, deserialize_with = "optional_time")]
    created_at: Option<Timestamp>,
    #[serde(default, deserialize_with = "optional_text")]
    lang: Option<String>,
    #[serde(default, deserialize_with = "optional_text")]
    pub external_id: Option<String>,
    #[serde(default, deserialize_with = "optional_text")]
    pub in_reply_to: Option<String>,
    #[serde(default, deserialize_with = "optional_subject")]
    pub in_reply_to_author: Option<Subject>,
    #[serde(default, deserialize_with = "optional_media")]
    media: Option<Value>,
    custom: Option<Box<RawValue>>,
}

impl Row {
    pub fn parse(line: String) -> Result<Self, String> {
        let row: Self = json::parse(&line)?;
        if row.text.is_none() && row.media.is_none() { Err("missing field `text`".into()) } else { Ok(row) }
    }

    pub fn name(&self) -> Option<PostName> {
        Some(PostName { author: self.author.clone(), external_id: self.external_id.clone()? })
    }

    /// Depends on what the post says, not on how its line is spelled. Servers keep it, so it must never change.
    fn fingerprint(&self) -> u128 {
        let time = self.created_at.map(Timestamp::as_millisecond);
        let custom = self.custom.as_ref().and_then(|custom| serde_json::from_str::<Value>(custom.get()).ok());
        let mut content = json!([self.author, self.text, time, self.in_reply_to, self.media, custom]);
        content.sort_all_objects();
        let hash = digest(&SHA256, content.to_string().as_bytes());
        hash.as_ref().iter().take(16).fold(0, |bits, &byte| bits << 8 | u128::from(byte))
    }
}

fn optional_time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Timestamp>, D::Error> {
    json::optional(deserializer, |text| {
        text.parse().map_err(|_| format!("`{text}` is not an RFC 3339 time, such as 2021-09-22T16:37:29Z"))
    })
}

fn optional_subject<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Subject>, D::Error> {
    json::optional(deserializer, Subject::new)
}

fn optional_media<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    let media = match Value::deserialize(deserializer)? {
        Value::Array(items) => json!({ "items": items }),
        media => media,
    };
    Ok(Some(media).filter(|media| !media.is_null() && media["items"] != json!([])))
}

pub struct Post {
    pub row: Row,
    parent: Option<Parent>,
    created_at: Timestamp,
    /// Stands in for an external id, so that the server knows this post when it comes again.
    key: Option<String>,
}

impl Post {
    pub fn parent_in_file(&self) -> Option<&PostName> {
        self.parent.as_ref()?.in_file()
    }
}

pub fn read(source: &Source) -> anyhow::Result<impl Iterator<Item = Line<Post>>> {
    let threads =
        Threads::survey(|| Ok(rows(source.lines_from_the_start()?).filter_map(|line| line.content.ok())))?;
    let parents = threads.parents();
    let (mut times, mut keys) = (Times::default(), Keys::default());
    let mut prepare = move |row: Row| Post {
        parent: threads.parent_of(&row),
        created_at: row.created_at.unwrap_or_else(|| times.next(Timestamp::now())),
        key: row.external_id.is_none().then(|| keys.next(&row)),
        row,
    };
    let posts = rows(source.lines_from_the_start()?).map(move |line| line.and_then(|row| Ok(prepare(row))));
    Ok(parents_first(posts, parents))
}

fn rows(lines: Lines<'_>) -> impl Iterator<Item = Line<Row>> {
    lines.map(|line| line.and_then(Row::parse))
}

/// Gives each post without a time a millisecond of its own, so that ids rise in file order.
#[derive(Default)]
struct Times {
    last: Timestamp,
}

impl Times {
    fn next(&mut self, now: Timestamp) -> Timestamp {
        self.last = now.max(self.last + SignedDuration::from_millis(1));
        self.last
    }
}

/// Numbers identical posts, so that each is a tweet of its own wherever in the file it moves.
#[derive(Default)]
struct Keys {
    occurrences: HashMap<u128, u64>,
}

impl Keys {
    fn next(&mut self, row: &Row) -> String {
        let fingerprint = row.fingerprint();
        let occurrence = self.occurrences.entry(fingerprint).or_default();
        *occurrence += 1;
        format!("{fingerprint:032x}-{occurrence}")
    }
}

/// The body of `POST /2/tweets`.
#[derive(Serialize)]
struct Body {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    external_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    media: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    custom: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reply: Option<Reply>,
    import: Import,
}

#[derive(Serialize)]
struct Reply {
    in_reply_to_tweet_id: TweetId,
}

#[derive(Serialize)]
struct Import {
    created_at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lang: Option<String>,
}

impl Record for Post {
    const PLURAL: &str = "posts";

    fn claims(&self) -> Vec<Name> {
        self.row.name().map(Name::Post).into_iter().collect()
    }

    fn needs(&self) -> Option<Name> {
        self.parent_in_file().cloned().map(Name::Post)
    }

    async fn send(self, destination: &Destination) -> Result<(), Failure> {
        let Self { row, parent, created_at, key } = self;
        // Past 1,000 posts a second, the times that we give would run ahead of the clock.
        if let (None, Ok(lead)) = (row.created_at, created_at.duration_since(Timestamp::now()).try_into()) {
            tokio::time::sleep(lead).await;
        }
        let reply = match parent {
            Some(parent) => Some(Reply { in_reply_to_tweet_id: parent.find(destination).await? }),
            None => None,
        };
        let Row { author, text, lang, external_id, media, custom, .. } = row;
        let import = Import { created_at, key, lang };
        let body = Body { text: text.unwrap_or_default(), external_id, media, custom, reply, import };
        destination.post(&author, &body).await
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn keys(lines: &[&str]) -> Vec<String> {
        let mut keys = Keys::default();
        lines.iter().map(|&line| keys.next(&Row::parse(line.into()).unwrap())).collect()
    }

    #[test]
    fn keys_are_what_earlier_imports_left_on_servers() {
        let hello = r#"{"author": "ada", "text": "hello"}"#;
        assert_eq!(
            keys(&[hello, hello]),
            ["716c212ede57cffad71c237fad02913b-1", "716c212ede57cffad71c237fad02913b-2"]
        );
    }

    #[test]
    fn a_key_survives_respelling_and_other_lines() {
        let before =
            r#"{"author":"7","text":"é","custom":{"a":1,"b":2},"created_at":"2020-01-01T00:00:00Z"}"#;
        let after = r#"{"created_at": "2020-01-01 01:00:00.000+01:00", "text": "\u00e9", "author": 7,
                        "custom": {"b": 2, "a": 1}, "media": [], "likes": 3}"#;
        let another_authors = before.replace('7', "8");
        assert_eq!(keys(&[before])[0], keys(&[&another_authors, after])[1]);
    }

    #[test]
    fn times_rise_although_the_clock_stalls_or_steps_back() {
        let mut times = Times::default();
        let given = [500, 500, 400, 900].map(|now| times.next(Timestamp::from_millisecond(now).unwrap()));
        assert_eq!(given.map(Timestamp::as_millisecond), [500, 501, 502, 900]);
    }

    #[test]
    fn media_may_be_a_bare_list_and_stand_in_for_text() {
        let media = [r#"[{"url": "u"}]"#, r#"{"items": [{"url": "u"}]}"#]
            .map(|media| Row::parse(format!(r#"{{"author": "ada", "media": {media}}}"#)).unwrap().media);
        assert!(media.iter().all_equal());
        assert_eq!(
            Row::parse(r#"{"author": "ada", "media": []}"#.into()).err().unwrap(),
            "missing field `text`"
        );
    }

    #[test]
    fn a_time_without_an_offset_is_not_guessed_at() {
        let line = r#"{"author": "ada", "text": "hi", "created_at": "2020-01-01 09:00:00"}"#;
        assert!(
            Row::parse(line.into()).err().unwrap().starts_with("created_at: `2020-01-01 09:00:00` is not")
        );
    }
}
