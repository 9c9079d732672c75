//! Splits tweets and queries into the same tokens. A change here means a new index.

use std::mem::take;

use icu_properties::props::Script;
use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use crate::characters::{is_letter_or_mark, script};
use crate::fold::fold;
use crate::{Term, apostrophe, emoji, entities};

/// A URL weighs 23 however long it is, so without a limit one tweet could cost thousands of writes.
const MOST_URL_WORDS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Word(String),
    Emoji(String),
    /// A stretch of a script that does not put spaces around its words. A word may be any part of it.
    Run(String),
}

impl Token {
    /// The fewest terms that together spell it.
    pub fn spelling(&self) -> Vec<Term> {
        match self {
            Self::Word(word) => vec![Term::word(word)],
            Self::Emoji(emoji) => vec![Term::word(without_skin_tones(emoji))],
            Self::Run(run) if run.chars().count() == 1 => vec![Term::word(run)],
            Self::Run(run) => {
                run.chars().tuple_windows().map(|(a, b)| Term::word(format_args!("{a}{b}"))).collect()
            }
        }
    }

    /// The terms it is indexed under: its spelling, and the words within it. A Han character is often one.
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        let within: Vec<_> = match self {
            Self::Word(word) => {
                apostrophe::parts(word).into_iter().map(|part| Term::word(part.word)).collect()
            }
            Self::Run(run) => run.chars().filter(|&c| is_han(c)).map(Term::word).collect(),
            Self::Emoji(_) => Vec::new(),
        };
        self.spelling().into_iter().chain(within)
    }

    /// A single kana, Hangul or Thai character, which has no posting where it is part of a longer run.
    pub fn is_lone_letter(&self) -> bool {
        matches!(self, Self::Run(run) if run.chars().exactly_one().is_ok_and(|c| !is_han(c)))
    }
}

pub fn tokens(mut text: &[char]) -> Vec<Token> {
    let mut tokens = Vec::new();
    // Emoji come out before folding, which would remove the joiners that hold them together.
    let mut prose = String::new();
    while let Some(&first) = text.first() {
        let sequence = emoji::sequence(text);
        let (taken, rest) = text.split_at(sequence.unwrap_or(1));
        if sequence.is_some() {
            tokens.extend(words(&take(&mut prose)));
            tokens
                .push(Token::Emoji(taken.iter().filter(|&&c| !emoji::is_presentation_selector(c)).collect()));
        } else {
            prose.push(first);
        }
        text = rest;
    }
    tokens.extend(words(&prose));
    tokens
}

/// The parts of a URL between its punctuation, without the scheme that all of them share.
pub fn url_words(url: &[char]) -> Vec<String> {
    let address = fold(&String::from_iter(&url[entities::scheme(url).unwrap_or(0)..]));
    let words = address.split(|c: char| !is_letter_or_mark(c) && !c.is_numeric());
    words.filter(|word| !word.is_empty()).take(MOST_URL_WORDS).map(String::from).collect()
}

/// A swatch that stands alone is an emoji of its own, and stays.
pub fn without_skin_tones(emoji: &str) -> String {
    emoji.char_indices().filter(|&(at, c)| at == 0 || !emoji::is_skin_tone(c)).map(|(_, c)| c).collect()
}

fn words(prose: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    for (unspaced, stretch) in &fold(prose).chars().chunk_by(|&c| is_unspaced(c)) {
        let stretch: String = stretch.collect();
        if unspaced {
            tokens.push(Token::Run(stretch));
        } else {
            tokens.extend(stretch.unicode_words().map(|word| Token::Word(word.into())));
        }
    }
    tokens
}

fn is_han(c: char) -> bool {
    script(c) == Script::Han
}

/// Korean has spaces, but joins its particles to the word before them.
pub fn is_unspaced(c: char) -> bool {
    match script(c) {
        Script::Han => true,
        Script::Hiragana | Script::Katakana | Script::Bopomofo | Script::Hangul => is_letter_or_mark(c),
        Script::Thai | Script::Lao | Script::Khmer | Script::Myanmar => is_letter_or_mark(c),
        // Japanese, though Unicode gives them to no one script.
        _ => matches!(c, 'ー' | '〆' | '\u{3099}' | '\u{309A}'),
    }
}
