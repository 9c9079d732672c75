//! The nearest value that is allowed. One that is allowed already comes back as it is.

use std::collections::HashMap;

use flockline_engine::accounts::{LONGEST_DESCRIPTION, LONGEST_NAME};
use flockline_model::token;
use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use crate::import::subject::Subject;

const LONGEST_USERNAME: usize = 15;
const LONGEST_MENTION: usize = 64;
const LONGEST_CATEGORY: usize = 32;

/// Empty if nothing of it can stay. Of an email address, the host goes.
pub fn username(name: &str) -> String {
    let name = name.trim().trim_start_matches('@').split('@').next().unwrap_or_default();
    let kept = name
        .chars()
        .map(|it| if it.is_ascii_alphanumeric() { it } else { '_' })
        .take(LONGEST_USERNAME)
        .collect();
    if name.contains(|it: char| it.is_ascii_alphanumeric() || it == '_') { kept } else { String::new() }
}

/// With an ending that is the subject's own, and the same in every run.
pub fn distinct(username: &str, subject: &Subject) -> String {
    format!(
        "{:.9}_{:05}",
        if username.is_empty() { "user" } else { username },
        token::hash(subject.as_str()) % 100_000
    )
}

/// With each `@name` that is in `renamed` under its new name, since `@ada.king` would mention `@ada`.
pub fn mentions(text: &str, renamed: &HashMap<String, String>) -> String {
    let mut pieces = text.split('@');
    let mut mended = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let letters = piece.char_indices().chain([(piece.len(), ' ')]).take(LONGEST_MENTION);
        let ends = letters.filter(|(_, it)| !it.is_ascii_alphanumeric() && *it != '_').map(|(end, _)| end);
        let longest = ends.filter_map(|end| Some((renamed.get(&piece[..end].to_lowercase())?, end))).last();
        let is_address = mended.ends_with(|it: char| it.is_ascii_alphanumeric() || it == '/');
        let (name, end) = longest.filter(|_| !is_address).map_or(("", 0), |(name, end)| (name, end));
        mended.extend(["@", name, &piece[end..]]);
    }
    mended
}

pub fn category(name: &str) -> String {
    let allowed =
        |it: char| if it.is_ascii_alphanumeric() || it == '-' { it.to_ascii_lowercase() } else { '_' };
    name.chars().map(allowed).take(LONGEST_CATEGORY).collect()
}

pub fn name(name: &str) -> String {
    characters(&name.replace(char::is_control, " "), LONGEST_NAME)
}

pub fn description(text: &str) -> String {
    characters(text, LONGEST_DESCRIPTION)
}

pub fn characters(text: &str, most: usize) -> String {
    self::text(text, |it| it.chars().count() <= most)
}

/// Ends in `…` if it had to be cut. Half a link or half a name would lead somewhere else, so those go whole.
pub fn text(text: &str, fits: impl Fn(&str) -> bool) -> String {
    let text = text.replace(['\u{FEFF}', '\u{FFFE}', '\u{FFFF}'], "");
    if fits(&text) {
        return text;
    }
    let cut = |end: usize| {
        let word = text[..end].trim_end_matches(|it: char| it.is_ascii_graphic()).len();
        let whole_word = text[word..].split(|it: char| !it.is_ascii_graphic()).next().unwrap_or_default();
        let is_torn =
            end < word + whole_word.len() && whole_word.trim_end_matches('.').contains(['@', '.', '#']);
        format!("{}…", text[..if is_torn { word } else { end }].trim_end())
    };
    let ends = text.grapheme_indices(true).map(|(start, _)| start).collect_vec();
    cut(ends[ends.partition_point(|end| fits(&cut(*end))).saturating_sub(1)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_username_keeps_what_it_can() {
        let names = ["ada.lovelace", "@Ada", "ada@example.com", "augusta_ada_king_noel", "李"].map(username);
        assert_eq!(names, ["ada_lovelace", "Ada", "ada", "augusta_ada_kin", ""]);
    }

    #[test]
    fn a_cut_tears_no_emoji_link_or_mention() {
        assert_eq!(characters("abcdef", 6), "abcdef");
        assert_eq!(characters("abcdefg", 6), "abcde…");
        assert_eq!(characters("ab👩‍👩‍👧 and", 6), "ab…");
        assert_eq!(characters("hi @ada@example.org", 9), "hi…");
        assert_eq!(characters("see https://example.org/a", 20), "see…");
    }
}
