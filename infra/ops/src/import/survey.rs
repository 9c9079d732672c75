//! What a first reading of the files finds. It ends before anything is written.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::ensure;
use itertools::Itertools;
use serde_json::Value;

use super::naming::{Naming, is_same};
use super::progress::shortened;
use super::rewritten::LongIds;
use super::source::Source;
use super::{privacy, rewritten};

const MOST_KEYS_NAMED: usize = 100;

/// What the reader of one file noticed beside its records.
#[derive(Default)]
pub struct Survey {
    /// Reasons to think that the file means something other than what would be imported: the first of each kind.
    doubts: BTreeMap<String, (u64, String)>,
    unused: BTreeSet<String>,
    /// Our names that the file has, under the name that `--column` gave.
    found: BTreeSet<String>,
    /// What each of their names has been taken for.
    understood: BTreeMap<String, String>,
    /// By our key.
    long_ids: BTreeMap<&'static str, LongIds>,
}

impl Survey {
    pub fn doubt(&mut self, line: u64, kind: &str, cause: impl FnOnce() -> String) {
        if !self.doubts.contains_key(kind) && self.doubts.len() < MOST_KEYS_NAMED {
            self.doubts.insert(kind.to_owned(), (line, cause()));
        }
    }

    /// `is_as_said` if an option has named it.
    pub fn understood(&mut self, theirs: &str, ours: &str, is_as_said: bool) {
        if !self.understood.contains_key(theirs) && self.understood.len() < MOST_KEYS_NAMED {
            self.understood.insert(theirs.into(), ours.into());
        }
        if is_as_said && !self.found.contains(ours) {
            self.found.insert(ours.into());
        }
    }

    pub fn unused(&mut self, line: u64, key: &str, value: &Value) {
        if !self.unused.contains(key) && self.unused.len() < MOST_KEYS_NAMED {
            self.unused.insert(key.to_owned());
        }
        self.check_privacy(line, key, value);
    }

    pub fn check_privacy(&mut self, line: u64, key: &str, value: &Value) {
        if privacy::seems_private(key, value) {
            self.doubt(line, key, || {
                format!(
                    "`{key}` is {value}, but all that is imported is public unless its account is `protected`. \
                     Take such records out, or say --ignore {key} to publish them"
                )
            });
        }
    }

    pub fn id(&mut self, line: u64, key: &'static str, id: &str) {
        self.long_ids.entry(key).or_default().add(line, id);
    }

    /// `written` is what to quote.
    pub fn subject(&mut self, line: u64, subject: &str, written: &str) {
        self.id(line, "subject", subject);
        if rewritten::is_formatted_number(subject) {
            self.doubt(line, "a rewritten id", || format!("`{written}` {}", rewritten::FORMATTED));
        }
    }

    /// Whether any record has this key of ours.
    pub fn has(&self, ours: &str) -> bool {
        self.understood.values().any(|it| it == ours)
    }

    pub fn has_unused(&self) -> bool {
        !self.unused.is_empty()
    }

    pub fn has_doubts(&self) -> bool {
        !self.doubts.is_empty()
    }
}

/// Names what will not be used, and what has been taken for something else, or with `tells_all` how every name was taken. Fails
/// if anything is in doubt.
pub fn conclude(surveys: Vec<(&Source, Survey)>, naming: &Naming, tells_all: bool) -> anyhow::Result<()> {
    let is_found = |ours: &String| surveys.iter().any(|(_, survey)| survey.found.contains(ours));
    let mut doubts =
        naming.promised().filter(|(_, ours)| !is_found(ours)).map(|(doubt, _)| doubt).collect_vec();
    for (source, mut survey) in surveys {
        let path = source.path().display();
        let told = survey.understood.iter().filter(|(theirs, ours)| tells_all || !is_same(theirs, ours));
        match told.map(|(theirs, ours)| format!("`{}` as {ours}", shortened(theirs))).join(", ") {
            keys if keys.is_empty() => {}
            keys if tells_all => println!("{path}: reads {keys}"),
            keys => eprintln!("{path}: reads {keys}"),
        }
        if !survey.unused.is_empty() {
            let keys = survey.unused.iter().map(|key| format!("`{}`", shortened(key))).join(", ");
            eprintln!("{path}: not used: {keys}");
        }
        if let Some(line) = survey.long_ids.values().find_map(LongIds::first_if_all_are_rounded) {
            survey.doubt(line, "rounded ids", || rewritten::ROUNDED.to_owned());
        }
        let in_order = survey.doubts.into_values().sorted();
        doubts.extend(in_order.map(|(line, cause)| format!("{path}:{line}: {}", shortened(&cause))));
    }
    ensure!(doubts.is_empty(), "nothing was imported\n{}", doubts.join("\n"));
    Ok(())
}
