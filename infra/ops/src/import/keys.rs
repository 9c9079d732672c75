//! Finds our keys among a record's fields, however they are named, and notes what is left.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::input::{self, Cell, Entries, Entry, Fault, Fields};
use super::json;
use super::naming::{Naming, is_same, plain, words};
use super::source::{Line, Source};
use super::survey::Survey;
use super::vocabulary::{Holds, Key, Kind, POSTS};

pub fn read<'a, T: DeserializeOwned>(
    source: &'a Source,
    kind: &'static Kind,
    naming: &'a Naming,
) -> anyhow::Result<impl Iterator<Item = Line<T>>> {
    let may_say_null = kind.name == POSTS.name && !writes_nulls(source, naming)?;
    let record = move |fields| {
        let sorted = Sorted::of(fields, kind, naming)?;
        let text = to_raw_value("NULL").ok().filter(|_| may_say_null && sorted.says_null());
        let mut ours = sorted.into_ours(naming)?;
        ours.extend(text.map(|json| ("text", json)));
        json::parse(&serde_json::to_string(&ours).unwrap_or_default()).map_err(Fault::Record)
    };
    let line = move |Entry { line, fields }| Line {
        number: line,
        content: fields.and_then(record).map_err(Fault::into_cause),
    };
    Ok(entries(source, kind, naming)?.map(line))
}

pub fn survey(source: &Source, kind: &'static Kind, naming: &Naming) -> anyhow::Result<Survey> {
    let mut survey = Survey::default();
    for Entry { line, fields } in entries(source, kind, naming)? {
        let sorted = fields.and_then(|fields| Sorted::of(fields, kind, naming));
        let noted = sorted.inspect(|sorted| sorted.note(line, kind, naming, &mut survey));
        if let Err(Fault::File { kind, cause }) = noted.and_then(|sorted| sorted.into_ours(naming)) {
            survey.doubt(line, kind, || cause);
        }
    }
    // No record can do without its kind's first key.
    let needed = kind.keys[0].name;
    if survey.has_unused() && !survey.has(needed) {
        survey.doubt(1, needed, || format!("nothing is called `{needed}`. Say --column {needed}=NAME"));
    }
    Ok(survey)
}

/// Whether a table of posts has `NULL` where no one can have typed it, as MySQL's have.
fn writes_nulls(source: &Source, naming: &Naming) -> anyhow::Result<bool> {
    let rows = entries(source, &POSTS, naming)?.filter_map(|entry| entry.fields.ok());
    let mut rows = rows.take_while(|fields| matches!(fields.first(), Some((_, Cell::Text(_)))));
    Ok(rows.any(|fields| match fields.iter().filter(|(_, cell)| cell.is_null_word()).count() {
        0 => false,
        1 => !Sorted::of(fields, &POSTS, naming).is_ok_and(|sorted| sorted.says_null()),
        _ => true,
    }))
}

fn entries<'a>(source: &'a Source, kind: &Kind, naming: &Naming) -> anyhow::Result<Entries<'a>> {
    let names = |key: &Key| {
        [key.name].into_iter().chain(key.usual_names.iter().copied()).chain(naming.theirs(kind, key.name))
    };
    input::entries(source, &|title| kind.keys.iter().flat_map(names).any(|name| is_same(name, title)))
}

/// How a record was written. Its reader finds this under `shape`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Shape {
    /// Ours, even where their cells are empty.
    keys: Vec<String>,
    /// Whether the first release would have imported it without its external id.
    pub has_new_id: bool,
}

impl Shape {
    pub fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|it| it == key)
    }
}

/// A record's fields, each with the name that the file gives it.
struct Sorted<'a> {
    ours: Vec<(&'static Key, String, Cell)>,
    /// With their keys in `custom`.
    gathered: Vec<(&'a str, String, Cell)>,
    unused: Fields,
}

impl<'a> Sorted<'a> {
    fn of(mut fields: Fields, kind: &'static Kind, naming: &'a Naming) -> Result<Self, Fault> {
        fields.retain(|(name, _)| !naming.ignores(name) || naming.gathers(kind, name).is_some());
        let mut sorted = Self { ours: Vec::new(), gathered: Vec::new(), unused: fields };
        // What the user has said goes first, since it may take a field that has one of our names.
        for key in kind.keys {
            sorted.take(key, naming.theirs(kind, key.name).as_slice(), kind)?;
        }
        let gathered = sorted.unused.extract_if(.., |(name, _)| naming.gathers(kind, name).is_some());
        sorted.gathered =
            gathered.filter_map(|(name, cell)| Some((naming.gathers(kind, &name)?, name, cell))).collect();
        // What was said of a key that several files have need not be about this one.
        for key in kind.keys.iter().filter(|key| key.is_shared() || naming.theirs(kind, key.name).is_none()) {
            sorted.take(key, &[key.name], kind)?;
            sorted.take(key, key.usual_names, kind)?;
        }
        Ok(sorted)
    }

    /// Unless the key has its field already.
    fn take(&mut self, key: &'static Key, names: &[&str], kind: &Kind) -> Result<(), Fault> {
        if self.ours.iter().any(|(taken, ..)| taken.name == key.name) {
            return Ok(());
        }
        let places = |fits: fn(&str, &str) -> bool| {
            self.unused
                .iter()
                .positions(|(theirs, _)| names.iter().any(|name| fits(name, theirs)))
                .collect_vec()
        };
        let exact =
            Some(places(|one, other| one == other)).filter(|exact| names.len() == 1 && !exact.is_empty());
        match exact.unwrap_or_else(|| places(is_same))[..] {
            [] => {}
            [place] => {
                let (theirs, cell) = self.unused.remove(place);
                self.ours.push((key, theirs, cell));
            }
            [one, other, ..] => {
                let (ours, [one, other]) = (key.name, [one, other].map(|place| &self.unused[place].0));
                let advice = format!("Say which, as in --column {}.{ours}={one}", kind.name);
                return Err(Fault::file(
                    ours,
                    format!("`{one}` and `{other}` may each be `{ours}`. {advice}"),
                ));
            }
        }
        Ok(())
    }

    fn has_new_id(&self, naming: &Naming) -> bool {
        let in_json = |ours: &str| {
            let field =
                self.ours.iter().find(|(key, _, cell)| key.name == ours && matches!(cell, Cell::Json(_)));
            field.map(|(_, theirs, _)| theirs == ours)
        };
        (in_json("author"), in_json("external_id")) == (Some(true), Some(false))
            && naming.theirs(&POSTS, "external_id").is_none()
    }

    /// Whether its text is `NULL`, and it has nothing else to show.
    fn says_null(&self) -> bool {
        let is_content = |key: &Key| ["media", "retweet_of", "category"].contains(&key.name);
        self.ours.iter().any(|(key, _, cell)| key.name == "text" && cell.is_null_word())
            && !self.ours.iter().any(|(key, _, cell)| is_content(key) && cell.text().is_some())
    }

    fn into_ours(self, naming: &Naming) -> Result<BTreeMap<&'static str, Box<RawValue>>, Fault> {
        let mut ours = BTreeMap::new();
        let given = self.ours.iter().map(|(key, ..)| key.name).chain(self.gathered.first().map(|_| "custom"));
        let shape = Shape { keys: given.map(String::from).collect(), has_new_id: self.has_new_id(naming) };
        ours.extend(to_raw_value(&shape).map(|json| ("shape", json)));
        for (key, _, cell) in self.ours {
            ours.extend(cell.under(key, &naming.times)?.map(|json| (key.name, json)));
        }
        let gathered = self
            .gathered
            .into_iter()
            .map(|(key, _, cell)| (key, cell.value()))
            .filter(|(_, value)| !value.is_null());
        for (key, value) in gathered {
            let custom = with_key(ours.get("custom").map(|it| &**it), key, &value);
            ours.insert(
                "custom",
                custom.ok_or_else(|| Fault::Record("`custom` must be a JSON object".into()))?,
            );
        }
        Ok(ours)
    }

    fn note(&self, line: u64, kind: &Kind, naming: &Naming, survey: &mut Survey) {
        for (key, theirs, cell) in &self.ours {
            survey.understood(
                theirs,
                key.name,
                naming.theirs(kind, key.name).is_some_and(|said| is_same(said, theirs)),
            );
            match (key.holds, cell.text()) {
                (Holds::Subject, Some(subject)) => survey.subject(line, &subject, &subject),
                (Holds::Reference, Some(id)) => survey.id(line, key.name, &id),
                // `published_at` is a time, and without one a draft.
                (Holds::Time, None) => survey.check_privacy(line, theirs, &Value::Null),
                _ => {}
            }
        }
        for (key, theirs, cell) in &self.gathered {
            survey.understood(theirs, &format!("custom.{key}"), true);
            if !naming.ignores(theirs) {
                survey.check_privacy(line, theirs, &cell.value());
            }
        }
        let is_given =
            |ours: &str| self.ours.iter().any(|(key, _, cell)| key.name == ours && cell.text().is_some());
        // A retweet has no text, and in a table a reply has no community.
        let is_missing = |ours: &&str| {
            !is_given(ours) && (*ours == "created_at" || self.ours.iter().all(|(key, ..)| key.name != *ours))
        };
        for (key, cell) in &self.unused {
            let value = cell.value();
            survey.unused(line, key, &value);
            if let Some(ours) = kind
                .keys
                .iter()
                .map(|key| key.name)
                .filter(is_missing)
                .find(|ours| may_stand_for(ours, key, &value))
                && kind.name != "likes"
            {
                survey.doubt(line, ours, || {
                    format!(
                        "it has no `{ours}`, but has `{key}`. Say --column {ours}={key}, or --ignore {key}"
                    )
                });
            }
        }
    }
}

/// A `custom` with one more key, and its other values as they were written. `None` if it is not an object.
pub fn with_key(custom: Option<&RawValue>, key: &str, value: &Value) -> Option<Box<RawValue>> {
    let object: Option<BTreeMap<String, Box<RawValue>>> =
        serde_json::from_str(custom.map_or("null", RawValue::get)).ok()?;
    let mut object = object.unwrap_or_default();
    object.insert(key.into(), to_raw_value(value).ok()?);
    to_raw_value(&object).ok()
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
