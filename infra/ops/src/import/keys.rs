//! Finds our keys in a line of JSON, however they are spelled, and notes what is left.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use super::json;
use super::naming::{Naming, is_same, plain, words};
use super::source::{Line, Lines};
use super::survey::Survey;

const SUBJECT_KEYS: [&str; 4] = ["subject", "author", "in_reply_to_author", "admin"];

pub fn read<'a, T: DeserializeOwned>(
    lines: Lines<'a>,
    known: &'static [&'static str],
    naming: &'a Naming,
) -> impl Iterator<Item = Line<T>> {
    lines.map(move |line| {
        line.and_then(|text| {
            let ours = Object::parse(&text, known, naming)?.ours;
            json::parse(&serde_json::to_string(&ours).map_err(|error| error.to_string())?)
        })
    })
}

pub fn survey(lines: Lines<'_>, known: &'static [&'static str], naming: &Naming) -> Survey {
    let mut survey = Survey::default();
    for (index, Line { number, content }) in lines.enumerate() {
        let Ok(text) = content else { continue };
        match Object::parse(&text, known, naming) {
            Ok(object) => object.note(number, known, naming, &mut survey),
            Err(_) if index == 0 && text.trim_start().starts_with('[') => {
                survey.doubt(number, "an array", || {
                    "this is a JSON array. Write one object on each line".into()
                });
            }
            // The lines that are still JSON would be imported with `\n` for each line break.
            Err(_) if Object::parse(&text.replace(r"\\", r"\"), known, naming).is_ok() => {
                survey.doubt(number, "escapes", || "its backslashes are doubled, as COPY leaves them".into());
            }
            Err(_) => {}
        }
    }
    survey
}

struct Object {
    ours: BTreeMap<&'static str, Box<RawValue>>,
    unused: BTreeMap<String, Box<RawValue>>,
}

impl Object {
    fn parse(line: &str, known: &[&'static str], naming: &Naming) -> Result<Self, String> {
        let mut unused: BTreeMap<String, Box<RawValue>> = json::parse(line)?;
        let mut ours = BTreeMap::new();
        // `--column` goes first, since it may take a key that has one of our names.
        let (named, others): (Vec<_>, Vec<_>) = known.iter().partition(|key| naming.theirs(key).is_some());
        for key in named.into_iter().chain(others) {
            let wanted = naming.theirs(key).unwrap_or(key);
            let spelled = || unused.keys().find(|theirs| is_same(theirs, wanted)).cloned();
            let theirs = if unused.contains_key(wanted) { Some(wanted.to_owned()) } else { spelled() };
            let theirs = theirs.filter(|theirs| !naming.ignores(theirs));
            ours.extend(theirs.and_then(|theirs| Some((key, unused.remove(&theirs)?))));
        }
        unused.retain(|key, _| !naming.ignores(key));
        Ok(Self { ours, unused })
    }

    fn note(&self, line: u64, known: &[&'static str], naming: &Naming, survey: &mut Survey) {
        for (key, value) in &self.ours {
            if naming.theirs(key).is_some() {
                survey.found(key);
            }
            if SUBJECT_KEYS.contains(key)
                && let Ok(Some(subject)) = json::optional_text(&**value)
            {
                survey.subject(line, &subject, &subject);
            }
        }
        for (key, value) in &self.unused {
            let value = serde_json::from_str(value.get()).unwrap_or_default();
            survey.unused(line, key, &value);
            let is_blank = |value: &RawValue| matches!(value.get(), "null" | "\"\"");
            let mut missing = known.iter().filter(|ours| self.ours.get(*ours).is_none_or(|it| is_blank(it)));
            if let Some(ours) = missing.find(|ours| may_stand_for(ours, key, &value)) {
                survey.doubt(line, ours, || {
                    format!(
                        "it has no `{ours}`, but has `{key}`. Say --column {ours}={key}, or --ignore {key}"
                    )
                });
            }
        }
    }
}

/// Whether a record would lose its owner, its words, its time, its community or its place in a thread with this key.
fn may_stand_for(ours: &str, theirs: &str, value: &Value) -> bool {
    let key = &*plain(theirs);
    let names_a_time =
        || words(theirs).last().is_some_and(|it| ["at", "on", "time", "date"].contains(&&**it));
    let has = |words: &[&str]| words.iter().any(|word| key.contains(word));
    let is_date = |text: &str| text.get(..10).is_some_and(|day| day.parse::<jiff::civil::Date>().is_ok());
    let is_given =
        value.is_number() || value.is_object() || value.as_str().is_some_and(|text| !text.is_empty());
    is_given
        && match ours {
            "subject" => matches!(key, "id" | "userid" | "accountid" | "sub" | "uid" | "uuid"),
            "author" => has(&["author", "user", "account", "owner"]),
            "text" => has(&["text", "body", "content", "message", "caption"]),
            "created_at" => {
                has(&["created", "posted", "published", "inserted", "timestamp"])
                    || matches!(key, "datetime" | "ts")
                    || names_a_time()
                    || value.as_str().is_some_and(is_date)
            }
            "community" => has(&["community"]) || matches!(key, "group" | "groupid" | "club" | "clubid"),
            "in_reply_to" => has(&["parent", "replyto"]),
            _ => false,
        }
}
