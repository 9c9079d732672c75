//! The matching rules of `docs/reference/search.md`, as substring search: a text is spelled `|one|word|東京|at|a|time|`.

use icu_casemap::CaseMapper;
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use icu_properties::CodePointSetData;
use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, Script};
use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use super::characters::{category, is_emoji, is_tone, is_unspaced, is_word_character, script};
use super::entities;

#[derive(Clone, Default)]
pub struct Text {
    pub raw: String,
    /// Folded, each with its sign.
    pub tags: Vec<String>,
    /// Each spelled like a text.
    pub links: Vec<String>,
    spelled: String,
    toneless: String,
}

impl Text {
    pub fn new(raw: &str) -> Self {
        let (mut tags, mut links, mut words) = (Vec::new(), Vec::new(), Vec::new());
        let (mut prose_start, mut at) = (0, 0);
        while let Some(next) = raw[at..].chars().next() {
            let (before, rest) = raw.split_at(at);
            let (length, inside) = if let Some((sign, name)) = entities::tag(before, rest) {
                tags.push(format!("{sign}{}", fold(name)));
                (next.len_utf8() + name.len(), split(name))
            } else if let Some(length) = entities::link(before, rest) {
                let address = fold(rest[..length].split_once("://").map_or(&rest[..length], |it| it.1));
                let parts = address.split(|c| !is_word_character(c)).filter(|part| !part.is_empty());
                links.push(format!("|{}|", parts.take(32).join("|")));
                // No phrase reaches across a link.
                (length, vec![String::new()])
            } else {
                at += next.len_utf8();
                continue;
            };
            words.extend(split(&raw[prose_start..at]).into_iter().chain(inside));
            at += length;
            prose_start = at;
        }
        words.extend(split(&raw[prose_start..]));
        let spelled = format!("|{}|", words.join("|"));
        Self { raw: raw.into(), tags, links, toneless: spelled.replace(is_tone, ""), spelled }
    }

    pub fn holds(&self, needle: &Needle) -> bool {
        if needle.has_tone { &self.spelled } else { &self.toneless }.contains(&needle.spelled)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.spelled.split('|').filter(|word| !word.is_empty() && !word.starts_with('\''))
    }
}

/// A keyword or a phrase.
pub struct Needle {
    spelled: String,
    has_tone: bool,
}

impl Needle {
    pub fn new(typed: &str) -> Self {
        let words = split(typed);
        let is_lone = |word: &String| {
            word.chars().exactly_one().is_ok_and(|c| is_unspaced(c) && script(c) != Script::Han)
        };
        let (whole, middle) = (words.iter().all(is_lone), words.join("|"));
        let edge = |is_open: bool| if is_open && !whole { "" } else { "|" };
        let spelled =
            [edge(middle.starts_with(is_unspaced)), &middle, edge(middle.ends_with(is_unspaced))].concat();
        Self { spelled, has_tone: typed.contains(is_tone) }
    }
}

/// Into emoji, words, and stretches of the scripts that have no spaces.
fn split(text: &str) -> Vec<String> {
    let (mut words, mut prose) = (Vec::new(), String::new());
    for cluster in text.graphemes(true) {
        let start =
            if cluster.contains('\u{20E3}') { cluster.find(|c| "#*0123456789".contains(c)) } else { None };
        let (plain, emoji) = cluster.split_at(start.or(cluster.find(is_emoji)).unwrap_or(cluster.len()));
        prose += plain;
        if !emoji.is_empty() {
            words.extend(split_prose(&std::mem::take(&mut prose)));
            words.push(emoji.replace(['\u{FE0E}', '\u{FE0F}'], "").trim_end_matches('\u{200D}').into());
        }
    }
    words.extend(split_prose(&prose));
    words
}

fn split_prose(prose: &str) -> Vec<String> {
    let letters = fold(prose).chars().collect_vec();
    let words = |stretch: &[char]| match String::from_iter(stretch) {
        run if is_unspaced(stretch[0]) => vec![run],
        spaced => spaced.unicode_words().map(at_apostrophes).collect(),
    };
    letters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)).flat_map(words).collect()
}

/// An apostrophe becomes a word of its own, so that a needle may begin or end at it. An ending cannot be one.
fn at_apostrophes(word: &str) -> String {
    if word.ends_with("n't") {
        return word.into();
    }
    let is_ending = |piece| ["s", "re", "ve", "ll", "d", "m", "t"].contains(&piece);
    let marked =
        |(index, piece)| if index > 0 && is_ending(piece) { format!("'{piece}") } else { piece.into() };
    word.split('\'').enumerate().map(marked).join("|'|")
}

fn fold(text: &str) -> String {
    let mut narrow = String::new();
    for c in text.chars() {
        match c {
            '\u{FB00}'..='\u{FFEF}' | '\u{1D400}'..='\u{1D7FF}' => {
                narrow += &ComposingNormalizer::new_nfkc().normalize(&c.to_string());
            }
            _ => narrow.push(c),
        }
    }
    let (nfc, nfd) = (ComposingNormalizer::new_nfc(), DecomposingNormalizer::new_nfd());
    let mut bare = String::new();
    for c in nfc.normalize(&CaseMapper::new().fold_string(&narrow)).chars() {
        match [('đ', 'd'), ('ı', 'i'), ('ł', 'l'), ('ø', 'o'), ('’', '\'')].iter().find(|pair| pair.0 == c)
        {
            Some((_, plain)) => bare.push(*plain),
            None if "йўї".contains(c) => bare.push(c),
            None => bare.extend(nfd.normalize_iter([c].into_iter()).filter(|c| !is_optional(*c))),
        }
    }
    let keys = "کیىہەۃٱ‘ʼ٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹".chars().zip("كييههةا''01234567890123456789".chars());
    nfc.normalize(&bare).chars().map(|c| keys.clone().find(|key| key.0 == c).map_or(c, |key| key.1)).collect()
}

/// Accents, Hebrew and Arabic points, the Arabic stretch, and whatever is invisible.
fn is_optional(c: char) -> bool {
    let is_point = ('\u{591}'..='\u{670}').contains(&c) && category(c) == GeneralCategory::NonspacingMark;
    is_point
        || matches!(c, '\u{300}'..='\u{36F}' | '\u{640}')
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}
