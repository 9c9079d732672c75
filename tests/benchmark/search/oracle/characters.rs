//! Classes of characters, by their Unicode properties.

use icu_properties::props::{Emoji, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::{CodePointMapData, CodePointSetData};

pub fn script(c: char) -> Script {
    CodePointMapData::<Script>::new().get(c)
}

pub fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

pub fn is_word_character(c: char) -> bool {
    use GeneralCategoryGroup as Group;
    [Group::Letter, Group::Mark, Group::DecimalNumber].iter().any(|group| group.contains(category(c)))
}

pub fn is_unspaced(c: char) -> bool {
    use Script as S;
    let spelled = [S::Hiragana, S::Katakana, S::Bopomofo, S::Hangul, S::Thai, S::Lao, S::Khmer, S::Myanmar];
    script(c) == S::Han
        || c == 'ー'
        || (spelled.contains(&script(c)) && is_word_character(c) && !c.is_numeric())
}

pub fn is_emoji(c: char) -> bool {
    !c.is_ascii() && CodePointSetData::new::<Emoji>().contains(c)
}

pub fn is_tone(c: char) -> bool {
    ('🏻'..='🏿').contains(&c)
}
