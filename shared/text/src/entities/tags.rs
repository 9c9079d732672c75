//! What may follow a `#`, `@` or `$`. Each rule gets the text before the sign and the text after it.

use icu_properties::props::GeneralCategoryGroup;

use crate::characters::{is_accented_latin, is_in, is_invisible, is_letter_or_mark, leading, starts_with};
use crate::emoji::is_presentation_selector;

const LONGEST_USERNAME: usize = 20;
const LONGEST_SYMBOL: usize = 6;
const LONGEST_SHARE_CLASS: usize = 2;

/// Joiners and punctuation that some language writes inside its words.
const WITHIN_WORDS: &str = "_·\u{200C}\u{200D}\u{5BE}\u{5F3}\u{5F4}\u{F0B}\u{F0C}\u{A67E}〃〜～゛゜゠・";

pub fn hashtag(before: &[char], after: &[char]) -> Option<usize> {
    // `&#39;` is an HTML entity. A presentation selector is a mark, but it ends an emoji, not a word.
    let is_attached = |&c: &char| c == '&' || (is_in_hashtag(c) && !is_presentation_selector(c));
    let is_keycap = matches!(after, ['\u{FE0F}' | '\u{20E3}', ..]);
    if is_keycap || before.last().is_some_and(is_attached) {
        return None;
    }
    let (tag, rest) = after.split_at(leading(after, is_in_hashtag));
    let runs_on = matches!(rest, ['#' | '＃', ..]) || starts_with(rest, "://");
    (!runs_on && tag.iter().any(|&c| is_letter_or_mark(c))).then_some(tag.len())
}

pub fn mention(before: &[char], after: &[char]) -> Option<usize> {
    let is_attached = |&c: &char| is_in_username(c) || "!#$%&*@＠".contains(c);
    if before.last().is_some_and(is_attached) && !ends_with_rt(before) {
        return None;
    }
    let (name, rest) = after.split_at(leading(after, is_in_username).min(LONGEST_USERNAME));
    let runs_on = rest.first().is_some_and(|&c| matches!(c, '@' | '＠') || is_accented_latin(c));
    (!name.is_empty() && !runs_on && !starts_with(rest, "://")).then_some(name.len())
}

pub fn cashtag(before: &[char], after: &[char]) -> Option<usize> {
    if !before.last().is_none_or(|&c| c.is_whitespace() || is_invisible(c)) {
        return None;
    }
    let symbol = letters(after, LONGEST_SYMBOL)?;
    let share_class = match &after[symbol..] {
        ['.' | '_', class @ ..] => letters(class, LONGEST_SHARE_CLASS).map_or(0, |length| 1 + length),
        _ => 0,
    };
    Some(symbol + share_class)
}

/// Whether a mention could name it.
pub fn is_username(name: &str) -> bool {
    (1..=LONGEST_USERNAME).contains(&name.len()) && name.chars().all(is_in_username)
}

fn is_in_hashtag(c: char) -> bool {
    is_letter_or_mark(c) || is_in(GeneralCategoryGroup::DecimalNumber, c) || WITHIN_WORDS.contains(c)
}

fn is_in_username(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// `RT@ada` is a retweet typed by hand, whereas `bert@ada` is an address.
fn ends_with_rt(text: &[char]) -> bool {
    let [earlier @ .., 'R' | 'r', 'T' | 't'] = text else { return false };
    earlier.last().is_none_or(|&c| !is_in_username(c) && !"+~.-".contains(c))
}

/// The length of a whole word of at most `most` ASCII letters.
fn letters(text: &[char], most: usize) -> Option<usize> {
    let length = leading(text, |c| c.is_ascii_alphabetic());
    let is_whole =
        text.get(length).is_none_or(|&c| c.is_whitespace() || c.is_ascii_punctuation() || is_invisible(c));
    (is_whole && (1..=most).contains(&length)).then_some(length)
}
