//! Emoji sequences, recognised by their shape so that next year's need no new list.
//!
//! Grapheme clusters would not do: one cluster can be any length, and would still weigh 2.

use icu_properties::CodePointSetData;
use icu_properties::props::{Emoji, EmojiModifier};

use crate::characters::leading;

const JOINER: char = '\u{200D}';
const AS_EMOJI: char = '\u{FE0F}';
const KEYCAP: char = '\u{20E3}';
const END_OF_TAGS: char = '\u{E007F}';
/// A family of four, or a kiss.
const MOST_JOINED: usize = 4;
/// The longest code of a region, as in the flag of Scotland.
const MOST_TAGS: usize = 7;

/// The length of the emoji that `text` starts with.
pub fn sequence(text: &[char]) -> Option<usize> {
    match *text {
        ['0'..='9' | '#' | '*', KEYCAP, ..] => Some(2),
        ['0'..='9' | '#' | '*', AS_EMOJI, KEYCAP, ..] => Some(3),
        ['🇦'..='🇿', '🇦'..='🇿', ..] => Some(2),
        _ => regional_flag(text).or_else(|| joined_pictures(text)),
    }
}

pub fn is_skin_tone(c: char) -> bool {
    CodePointSetData::new::<EmojiModifier>().contains(c)
}

/// Keyboards differ in whether they send these, so they never tell two emoji apart.
pub fn is_presentation_selector(c: char) -> bool {
    matches!(c, '\u{FE0E}' | AS_EMOJI)
}

fn regional_flag(text: &[char]) -> Option<usize> {
    let rest = text.strip_prefix(&['🏴'])?;
    let tags = leading(rest, |c| matches!(c, '\u{E0020}'..END_OF_TAGS));
    (tags <= MOST_TAGS && rest.get(tags) == Some(&END_OF_TAGS)).then_some(tags + 2)
}

fn joined_pictures(text: &[char]) -> Option<usize> {
    let mut length = picture(text)?;
    for _ in 1..MOST_JOINED {
        let Some(next) = text[length..].strip_prefix(&[JOINER]).and_then(picture) else { break };
        length += 1 + next;
    }
    Some(length)
}

fn picture(text: &[char]) -> Option<usize> {
    let is_picture = |c: char| !c.is_ascii() && CodePointSetData::new::<Emoji>().contains(c);
    match *text {
        [first, ..] if !is_picture(first) => None,
        [_, AS_EMOJI, tone, ..] | [_, tone, AS_EMOJI, ..] if is_skin_tone(tone) => Some(3),
        [_, next, ..] if next == AS_EMOJI || is_skin_tone(next) => Some(2),
        [_, ..] => Some(1),
        [] => None,
    }
}
