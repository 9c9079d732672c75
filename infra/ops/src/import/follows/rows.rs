//! One row of follows under a header, whatever kind of file it came from.

use serde_json::Value;

use super::Follow;
use super::header::Header;
use crate::import::cell::flag;
use crate::import::naming::{Naming, is_same, plain};
use crate::import::survey::Survey;
use crate::import::vocabulary::FOLLOWS;

impl Header {
    /// The follower, and the account followed.
    pub fn pick<'a>(&self, cells: &'a [String]) -> Result<[&'a str; 2], String> {
        let width = self.titles.len();
        if width > 0 && cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(format!("found {} columns under a header of {width}", cells.len()));
        }
        let name = |column: usize, role| {
            let cell = cells.get(column).filter(|cell| !cell.is_empty());
            cell.map(String::as_str).ok_or_else(|| format!("the {role} is missing"))
        };
        Ok([name(self.follower, "follower")?, name(self.followee, "followee")?])
    }

    pub fn note(&self, survey: &mut Survey) {
        for (column, ours) in [(self.follower, "follower"), (self.followee, "followee")] {
            survey.understood(
                &self.titles.get(column).cloned().unwrap_or_else(|| format!("column {}", column + 1)),
                ours,
                true,
            );
        }
    }

    /// Reads the other columns. They may say that the follow still waits for approval.
    pub fn complete(
        &self,
        follow: Follow,
        line: u64,
        cells: &[String],
        naming: &Naming,
        survey: &mut Survey,
    ) -> Follow {
        let mut is_pending = false;
        for (column, (title, cell)) in self.titles.iter().zip(cells).enumerate() {
            if column == self.follower || column == self.followee || title.is_empty() || naming.ignores(title)
            {
                continue;
            }
            let is_named = naming.theirs(&FOLLOWS, "pending").is_some_and(|theirs| is_same(theirs, title));
            match says_pending(if is_named { "pending" } else { title }, cell) {
                Some(says) => {
                    is_pending |= says;
                    survey.understood(title, "pending", is_named);
                }
                None if is_named => survey.doubt(line, "pending", || {
                    format!("`{cell}` does not say whether the follow is pending")
                }),
                None => survey.unused(line, title, &Value::from(cell.as_str())),
            }
        }
        Follow { is_pending, ..follow }
    }
}

/// `None` if the column is about something else, or says something else, such as `rejected`.
fn says_pending(title: &str, cell: &str) -> Option<bool> {
    let is_null = ["", "null", r"\n"].contains(&&*plain(cell));
    let state = match &*plain(cell) {
        "pending" | "requested" => Some(true),
        "accepted" | "approved" | "active" | "following" | "confirmed" => Some(false),
        _ => None,
    };
    match plain(title).trim_start_matches("is") {
        "pending" => state.or(flag(cell)).or(is_null.then_some(false)),
        "accepted" | "approved" | "confirmed" => flag(cell).map(|is_so| !is_so).or(is_null.then_some(true)),
        "acceptedat" | "approvedat" | "confirmedat" => Some(is_null),
        "state" | "status" => state,
        _ => None,
    }
}
