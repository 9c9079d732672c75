//! What a first reading of the files finds. It ends before anything is written.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::ensure;
use itertools::Itertools;
use serde_json::Value;

use super::naming::Naming;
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
    found: BTreeSet<&'static str>,
    long_ids: LongIds,
}

impl Survey {
    pub fn doubt(&mut self, line: u64, kind: &str, cause: impl FnOnce() -> String) {
        if !self.doubts.contains_key(kind) && self.doubts.len() < MOST_KEYS_NAMED {
            self.doubts.insert(kind.to_owned(), (line, cause()));
        }
    }

    pub fn found(&mut self, ours: &'static str) {
        self.found.insert(ours);
    }

    pub fn unused(&mut self, line: u64, key: &str, value: &Value) {
        if !self.unused.contains(key) && self.unused.len() < MOST_KEYS_NAMED {
            self.unused.insert(key.to_owned());
        }
        if privacy::seems_private(key, value) {
            self.doubt(line, key, || {
                format!(
                    "`{key}` is {value}, but all that is imported is public unless its account is `protected`. \
                     Take such records out, or say --ignore {key} to publish them"
                )
            });
        }
    }

    /// `written` is what to quote.
    pub fn subject(&mut self, line: u64, subject: &str, written: &str) {
        self.long_ids.add(line, subject);
        if rewritten::is_formatted_number(subject) {
            self.doubt(line, "a rewritten id", || format!("`{written}` {}", rewritten::FORMATTED));
        }
    }

    #[cfg(test)]
    pub fn has_doubts(&self) -> bool {
        !self.doubts.is_empty()
    }
}

/// Names what will not be used, and fails if anything is in doubt.
pub fn conclude(surveys: Vec<(&Source, Survey)>, naming: &Naming) -> anyhow::Result<()> {
    let is_found = |ours| surveys.iter().any(|(_, survey)| survey.found.contains(ours));
    let absent = naming.columns.iter().filter(|column| !is_found(column.ours));
    let mut doubts =
        absent.map(|it| format!("--column {}={}: no file has `{1}`", it.ours, it.theirs)).collect_vec();
    for (source, mut survey) in surveys {
        let path = source.path().display();
        if !survey.unused.is_empty() {
            let keys = survey.unused.iter().map(|key| format!("`{}`", shortened(key))).join(", ");
            eprintln!("{path}: not used: {keys}");
        }
        if let Some(line) = survey.long_ids.first_if_all_are_rounded() {
            survey.doubt(line, "rounded ids", || rewritten::ROUNDED.to_owned());
        }
        let in_order = survey.doubts.into_values().sorted();
        doubts.extend(in_order.map(|(line, cause)| format!("{path}:{line}: {}", shortened(&cause))));
    }
    ensure!(doubts.is_empty(), "nothing was imported\n{}", doubts.join("\n"));
    Ok(())
}
