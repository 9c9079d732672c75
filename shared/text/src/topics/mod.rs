//! What a tweet is about, as terms that find more like it.

pub(crate) mod common;

use std::collections::HashMap;

use flockline_model::{Entity, EntityKind, Tweet};
use icu_properties::props::Script;
use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use crate::Term;
use crate::characters::script;
use crate::fold::fold;
use crate::token::{Token, tokens};

const MOST_TOPICS: usize = 8;
const SHORTEST_WORD: usize = 3;
/// A longer word tends to be a rarer one, up to about this many letters.
const LONG_WORD: usize = 8;
const TAG_WEIGHT: f64 = 1.0;
const LONG_WORD_WEIGHT: f64 = 0.5;
const BIGRAM_WEIGHT: f64 = 0.3;
const HANGUL_WEIGHT: f64 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub term: Term,
    /// For showing to a reader: `#Rust`, `$ACME` or `café`.
    pub label: String,
    /// 1 for a tag, and at most half that for a word.
    pub weight: f64,
}

/// At most eight, heaviest first. A retweet has no text, so ask about its original.
pub fn topics(tweet: &Tweet) -> Vec<Topic> {
    let tags = tweet.entities.iter().filter_map(|entity| tag(entity, &tweet.text));
    tags.chain(words(&prose(tweet)))
        .sorted_by(|one, other| other.weight.total_cmp(&one.weight))
        .unique_by(|topic| topic.term.clone())
        .take(MOST_TOPICS)
        .collect()
}

fn tag(entity: &Entity, text: &str) -> Option<Topic> {
    let sign = match entity.kind {
        EntityKind::Hashtag => '#',
        EntityKind::Cashtag => '$',
        EntityKind::Mention | EntityKind::Url => return None,
    };
    let name = entity.value(text);
    Some(Topic { term: Term::entity(entity.kind, &name), label: format!("{sign}{name}"), weight: TAG_WEIGHT })
}

/// The text with its entities blanked out.
fn prose(tweet: &Tweet) -> Vec<char> {
    let mut text: Vec<char> = tweet.text.chars().collect();
    for entity in &tweet.entities {
        text.get_mut(entity.start..entity.end).unwrap_or_default().fill(' ');
    }
    text
}

fn words(prose: &[char]) -> Vec<Topic> {
    let written = String::from_iter(prose);
    let spellings: HashMap<_, _> = written.unicode_words().map(|word| (fold(word), word)).collect();
    let weighed = tokens(prose).into_iter().flat_map(|token| match token {
        Token::Word(word) => Vec::from_iter(word_weight(&word).map(|weight| (word, weight))),
        Token::Run(run) => bigrams(&run),
        Token::Emoji(_) => Vec::new(),
    });
    let topic = |(word, weight): (String, f64)| {
        let label = spellings.get(&word).copied().unwrap_or(&word).to_owned();
        Topic { term: Term::word(word), label, weight }
    };
    weighed.filter(|(word, _)| !common::is_word(word)).map(topic).collect()
}

fn word_weight(word: &str) -> Option<f64> {
    let letters = word.chars().filter(|c| c.is_alphabetic()).count();
    (letters >= SHORTEST_WORD).then(|| LONG_WORD_WEIGHT * letters.min(LONG_WORD) as f64 / LONG_WORD as f64)
}

/// The pairs that are likely to carry meaning. Hiragana is mostly grammar, and two Thai letters say nothing.
fn bigrams(run: &str) -> Vec<(String, f64)> {
    let weight = |index, first, second| match (script(first), script(second)) {
        _ if common::is_character(first) || common::is_character(second) => None,
        (Script::Han, Script::Han) | (Script::Katakana, Script::Katakana) => Some(BIGRAM_WEIGHT),
        (Script::Katakana, _) if second == 'ー' => Some(BIGRAM_WEIGHT),
        // A Korean word starts with its stem, and ends with its particles.
        (Script::Hangul, Script::Hangul) if index == 0 => Some(HANGUL_WEIGHT),
        _ => None,
    };
    let pairs = run.chars().tuple_windows().enumerate();
    pairs
        .filter_map(|(index, (a, b))| weight(index, a, b).map(|weight| (format!("{a}{b}"), weight)))
        .collect()
}
