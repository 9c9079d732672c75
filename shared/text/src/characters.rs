//! The classes of characters that several rules share.

use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::{CodePointMapData, CodePointSetData};

pub fn script(c: char) -> Script {
    CodePointMapData::<Script>::new().get(c)
}

pub fn is_in(group: GeneralCategoryGroup, c: char) -> bool {
    group.contains(CodePointMapData::<GeneralCategory>::new().get(c))
}

/// Marks count, since many scripts write their vowels with them.
pub fn is_letter_or_mark(c: char) -> bool {
    is_in(GeneralCategoryGroup::Letter.union(GeneralCategoryGroup::Mark), c)
}

pub fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36F}')
}

/// A Latin letter beyond ASCII, or the accent of a decomposed one.
pub fn is_accented_latin(c: char) -> bool {
    let is_full_width = c >= '\u{FF00}';
    !c.is_ascii() && !is_full_width && (script(c) == Script::Latin || is_accent(c))
}

/// Joiners, direction marks, variation selectors, fillers and the like.
pub fn is_invisible(c: char) -> bool {
    CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

/// How many characters at the start of `text` are in a class.
pub fn leading(text: &[char], is_member: impl Fn(char) -> bool) -> usize {
    text.iter().take_while(|&&c| is_member(c)).count()
}

/// Whether `text` starts with `prefix`, ignoring ASCII case.
pub fn starts_with(text: &[char], prefix: &str) -> bool {
    let mut text = text.iter();
    prefix.chars().all(|wanted| text.next().is_some_and(|c| c.eq_ignore_ascii_case(&wanted)))
}
