//! The posts file, and what each post needs before it is sent: a time, a key and its parent's id.

mod body;
mod order;
mod post;
mod row;
mod threads;

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};

use self::order::parents_first;
use self::post::Post;
pub use self::row::{Attachment, Row, optional_time};
use self::threads::Threads;
use super::naming::Naming;
use super::source::{Line, Source};
use super::{keys, vocabulary};

/// `rows` reads them from the start. Unless it is a rehearsal, which does not wait, times that are made up keep their order.
pub fn prepare<Rows: Iterator<Item = Line<Row>>>(
    rows: impl Fn() -> anyhow::Result<Rows>,
    is_rehearsal: bool,
) -> anyhow::Result<impl Iterator<Item = Line<Post>>> {
    let threads = Threads::survey(&rows)?;
    let parents = threads.parents();
    let (mut times, mut keys) = (Times::default(), Keys::default());
    let mut prepare = move |row: Row| Post {
        parent: threads.parent_of(&row),
        created_at: row
            .created_at
            .unwrap_or_else(|| if is_rehearsal { Timestamp::now() } else { times.next(Timestamp::now()) }),
        key: (row.external_id.is_none() || row.shape.has_new_id).then(|| keys.next(&row)),
        row,
    };
    let posts = rows()?.map(move |line| line.and_then(|row| Ok(prepare(row))));
    Ok(parents_first(posts, parents))
}

pub fn rows<'a>(source: &'a Source, naming: &'a Naming) -> anyhow::Result<impl Iterator<Item = Line<Row>>> {
    Ok(keys::read(source, &vocabulary::POSTS, naming)?.map(|line| line.and_then(Row::checked)))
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn keys(lines: &[&str]) -> Vec<String> {
        let mut keys = Keys::default();
        lines.iter().map(|&line| keys.next(&Row::parse(line).unwrap())).collect()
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

    /// Takes `author external_id in_reply_to?` for each line, and gives `line<parent's author` in sending order.
    fn order(posts: &[&str]) -> Vec<String> {
        let line = |post: &&str| {
            let words: Vec<_> = post.split(' ').collect();
            let row = json!({ "author": words[0], "text": "hi", "external_id": words[1], "in_reply_to": words.get(2) });
            format!("{row}\n")
        };
        let source = Source::holding(&posts.iter().map(line).collect::<String>());
        let naming = Naming::default();
        let sent = prepare(|| rows(&source, &naming), false).unwrap().map(|line| {
            match line.content.unwrap().parent_in_file() {
                Some(parent) => format!("{}<{}", line.number, parent.author.as_str()),
                None => line.number.to_string(),
            }
        });
        sent.collect()
    }

    #[test]
    fn a_thread_written_newest_first_is_sent_oldest_first() {
        assert_eq!(
            order(&["cy c b", "ben b a", "dee d", "ada a", "eve e"]),
            ["3", "4", "2<ada", "1<ben", "5"]
        );
    }

    #[test]
    fn a_reply_prefers_its_own_authors_post_and_guesses_no_further() {
        assert_eq!(order(&["ada 1", "ben 1", "ben 2 1", "cy 2 1"]), ["1", "2", "3<ben", "4"]);
    }

    #[test]
    fn a_post_does_not_answer_itself() {
        assert_eq!(order(&["ben 1 1", "ada 1"]), ["2", "1<ada"]);
    }

    #[test]
    fn a_circle_of_replies_is_not_lost() {
        assert_eq!(order(&["ada a b", "ben b a", "cy c"]), ["3", "1<ben", "2<ada"]);
    }
}
