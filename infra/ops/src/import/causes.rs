//! Refusals that differ only in the values which they quote have one cause.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::progress::shortened;

const MOST: usize = 100;

#[derive(Default)]
pub struct Causes(HashMap<String, Cause>);

struct Cause {
    count: u64,
    first_line: u64,
    example: String,
}

impl Causes {
    pub fn add(&mut self, line: u64, reason: &str) {
        let pattern = Some(pattern(reason))
            .filter(|it| self.0.len() < MOST || self.0.contains_key(it))
            .unwrap_or_default();
        self.0
            .entry(pattern)
            .or_insert_with(|| Cause { count: 0, first_line: line, example: shortened(reason) })
            .count += 1;
    }

    /// The commonest first.
    pub fn lines(&self, path: &Path) -> impl Iterator<Item = String> {
        let causes = self.0.values().sorted_by_key(|cause| (Reverse(cause.count), cause.first_line));
        causes.map(move |Cause { count, first_line, example }| {
            format!("  {count} like {}:{first_line}: {example}", path.display())
        })
    }
}

/// Without its numbers and what it quotes. A quotation at the start is a key, and stays.
fn pattern(reason: &str) -> String {
    let parts = reason
        .split('`')
        .enumerate()
        .filter(|(place, _)| place % 2 == 0 || (*place == 1 && reason.starts_with('`')));
    parts.flat_map(|(_, part)| part.chars()).filter(|it| !it.is_ascii_digit()).take(200).collect()
}
