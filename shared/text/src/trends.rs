//! The hashtags and phrases of a tweet that could become a trend, and the name of one that has.
//!
//! Only short pieces are counted: a word, two words, or a few characters of a script that has no spaces. A piece that
//! rises is then grown to all that its tweets have in common there.

use std::ops::Range;

use flockline_model::trends::{PhraseId, Sighting};
use flockline_model::{Entity, EntityKind, Tweet};
use icu_properties::props::Script;
use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use crate::characters::script;
use crate::fold::{fold, unify};
use crate::token::is_unspaced;
use crate::topics::common;
use crate::{Keyword, Wording, entities};

const SHORTEST_WORD: usize = 3;
/// In characters. A phrase stops growing there, and a longer hashtag is no trend.
const LONGEST_PHRASE: usize = 40;
const LONGEST_HASHTAG: usize = 100;

/// A word, or one character of a script that has no spaces.
struct Unit {
    folded: String,
    /// In bytes of the text.
    span: Range<usize>,
    /// `None` for a word.
    script: Option<Script>,
}

/// Where a tweet has a phrase.
struct Occurrence<'a> {
    text: &'a str,
    passage: Vec<Unit>,
    units: Range<usize>,
}

/// `None` if it has nothing that could trend. A retweet has nothing.
pub fn sighting(tweet: &Tweet) -> Option<Sighting> {
    let passages = passages(tweet);
    let phrases = passages.iter().flat_map(|passage| pieces(passage).map(|(id, _)| id));
    let phrases =
        hashtags(tweet).map(|(id, _)| id).chain(phrases).unique().take(Sighting::MOST_PHRASES).collect_vec();
    let (author, lang) = (tweet.author, tweet.lang.clone());
    (!phrases.is_empty()).then_some(Sighting { tweet: tweet.id, author, lang, phrases })
}

pub fn has(tweet: &Tweet, phrase: PhraseId) -> bool {
    sighting(tweet).is_some_and(|it| it.phrases.contains(&phrase))
}

/// As most of these tweets spell it.
pub fn name(phrase: PhraseId, tweets: &[&Tweet]) -> Option<String> {
    if phrase.is_hashtag() {
        let tags = tweets.iter().flat_map(|tweet| hashtags(tweet)).filter(|(id, _)| *id == phrase);
        return commonest(tags.map(|(_, tag)| tag)).map(|(tag, _)| tag);
    }
    let mut found = tweets.iter().filter_map(|tweet| Occurrence::of(phrase, tweet)).collect_vec();
    let nearly_all = (4 * found.len()).div_ceil(5);
    for side in [Side::Before, Side::After] {
        while found.iter().all(|it| it.written().chars().count() < LONGEST_PHRASE)
            && let Some((next, count)) = commonest(found.iter().filter_map(|it| it.neighbour(side).cloned()))
            && count >= nearly_all
        {
            found.retain(|it| it.neighbour(side) == Some(&next));
            found.iter_mut().for_each(|it| it.grow(side));
        }
    }
    found.iter_mut().for_each(Occurrence::trim);
    commonest(found.iter().map(|it| it.written().split_whitespace().join(" "))).map(|(name, _)| name)
}

/// Whether a search for either would find the other.
pub fn are_alike(one: &str, other: &str) -> bool {
    let finds = |sought: &str, text: &str| {
        let tweet = Tweet { text: text.into(), entities: entities(text), ..Tweet::default() };
        Keyword::parse(sought).is_ok_and(|keyword| keyword.is_in(&Wording::of(&tweet)))
    };
    finds(one, other) || finds(other, one)
}

fn commonest(spellings: impl Iterator<Item = String>) -> Option<(String, usize)> {
    spellings.counts().into_iter().max_by(|(a, a_count), (b, b_count)| a_count.cmp(b_count).then(b.cmp(a)))
}

fn hashtags(tweet: &Tweet) -> impl Iterator<Item = (PhraseId, String)> {
    let tags = tweet
        .entities
        .iter()
        .filter(|it| it.kind == EntityKind::Hashtag && it.end - it.start <= LONGEST_HASHTAG);
    tags.map(|entity| format!("#{}", entity.value(&tweet.text)))
        .map(|tag| (PhraseId::new(&unify(&fold(&tag)), true), tag))
}

/// The stretches of text that no entity, emoji or punctuation interrupts.
fn passages(tweet: &Tweet) -> Vec<Vec<Unit>> {
    let (mut passages, mut passage, mut place) = (Vec::new(), Vec::new(), 0);
    for (start, segment) in tweet.text.split_word_bound_indices() {
        let characters = place..place + segment.chars().count();
        place = characters.end;
        let overlaps = |entity: &Entity| entity.start < characters.end && characters.start < entity.end;
        let unit = |offset: usize, written: &str, script| Unit {
            folded: unify(&fold(written)),
            span: start + offset..start + offset + written.len(),
            script,
        };
        if segment.chars().all(|it| it == ' ') {
            continue;
        } else if tweet.entities.iter().any(overlaps) || !segment.contains(char::is_alphanumeric) {
            passages.push(std::mem::take(&mut passage));
        } else if segment.starts_with(is_unspaced) {
            let letter = |(at, it): (usize, char)| unit(at, it.encode_utf8(&mut [0; 4]), Some(script(it)));
            passage.extend(segment.char_indices().map(letter));
        } else {
            passage.push(unit(0, segment, None));
        }
    }
    passages.push(passage);
    passages
}

/// What is counted, and where it is.
fn pieces(passage: &[Unit]) -> impl Iterator<Item = (PhraseId, Range<usize>)> {
    let ranges = passage.iter().enumerate().flat_map(|(start, unit)| {
        let lengths = match unit.script {
            None => 1..=2,
            Some(Script::Han | Script::Hangul) => 2..=2,
            Some(Script::Katakana) => 3..=3,
            Some(Script::Hiragana) => 4..=4,
            Some(_) => 5..=5,
        };
        lengths.map(move |length| start..start + length)
    });
    ranges.filter_map(|range| {
        let units = passage.get(range.clone()).filter(|units| says_something(units))?;
        Some((PhraseId::new(&units.iter().map(|unit| &unit.folded).join(" "), false), range))
    })
}

fn says_something(units: &[Unit]) -> bool {
    let letters = units.iter().flat_map(|unit| unit.folded.chars()).filter(|it| it.is_alphabetic()).count();
    if units.iter().all(|unit| unit.script.is_none()) {
        return letters >= SHORTEST_WORD && !units.iter().any(|unit| common::is_word(&unit.folded));
    }
    let run: String = units.iter().map(|unit| &*unit.folded).collect();
    let is_word_and_particle = units.len() == 2 && run.ends_with(common::is_japanese_particle);
    units.iter().all(|unit| unit.script.is_some())
        && !is_word_and_particle
        && !common::has_thai_word(&run)
        && !common::is_word(&run)
        && !run.contains(common::is_character)
}

#[derive(Clone, Copy)]
enum Side {
    Before,
    After,
}

impl<'a> Occurrence<'a> {
    fn of(phrase: PhraseId, tweet: &'a Tweet) -> Option<Self> {
        passages(tweet).into_iter().find_map(|passage| {
            let (_, units) = pieces(&passage).find(|(id, _)| *id == phrase)?;
            Some(Self { text: &tweet.text, passage, units })
        })
    }

    fn written(&self) -> &str {
        &self.text[self.passage[self.units.start].span.start..self.passage[self.units.end - 1].span.end]
    }

    fn neighbour(&self, side: Side) -> Option<&String> {
        let place = match side {
            Side::Before => self.units.start.checked_sub(1)?,
            Side::After => self.units.end,
        };
        self.passage.get(place).map(|unit| &unit.folded)
    }

    fn grow(&mut self, side: Side) {
        match side {
            Side::Before => self.units.start -= 1,
            Side::After => self.units.end += 1,
        }
    }

    /// Takes `the`, `at` and their like off both ends.
    fn trim(&mut self) {
        let is_filler = |unit: &Unit| {
            let is_short =
                unit.folded.chars().count() < SHORTEST_WORD && !unit.folded.contains(char::is_numeric);
            unit.script.is_none() && (is_short || common::is_word(&unit.folded))
        };
        let kept = self.units.clone().filter(|place| !is_filler(&self.passage[*place]));
        if let Some((first, last)) = kept.minmax().into_option() {
            self.units = first..last + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tweet(text: &str) -> Tweet {
        Tweet { text: text.into(), entities: entities(text), ..Tweet::default() }
    }

    /// The names of all that these texts have in common.
    fn shared(texts: &[&str]) -> Vec<String> {
        let tweets = texts.iter().map(|text| tweet(text)).collect_vec();
        let mut phrases = sighting(&tweets[0]).map(|it| it.phrases).unwrap_or_default();
        phrases.retain(|phrase| tweets.iter().all(|tweet| has(tweet, *phrase)));
        phrases.into_iter().filter_map(|phrase| name(phrase, &tweets.iter().collect_vec())).unique().collect()
    }

    #[test]
    fn a_piece_grows_to_the_whole_phrase_in_any_script() {
        for (texts, whole) in [
            (
                [
                    "Saw the Total Solar Eclipse",
                    "the total solar eclipse!",
                    "wow, the Total Solar Eclipse is on",
                ],
                "Total Solar Eclipse",
            ),
            (["剛剛花蓮大地震好可怕", "聽說花蓮大地震", "花蓮大地震，平安"], "花蓮大地震"),
            (["スカイツリー停電だって", "今スカイツリー停電中", "えっスカイツリー停電"], "スカイツリー停電"),
            (["วันนี้น้ำท่วมเชียงใหม่หนัก", "ข่าวน้ำท่วมเชียงใหม่", "น้ำท่วมเชียงใหม่อีกแล้ว"], "น้ำท่วมเชียงใหม่"),
            (["#CaféNight one", "#cafenight two", "three #CaféNight"], "#CaféNight"),
        ] {
            assert_eq!(shared(&texts), [whole]);
        }
    }

    #[test]
    fn names_links_and_everyday_words_are_not_counted() {
        assert_eq!(sighting(&tweet("@adalovelace https://example.com/eclipse and then, the 12 😀")), None);
        assert_eq!(sighting(&tweet("彼は、ไม่ได้")), None);
    }

    #[test]
    fn the_longest_tweet_fits_one_write_unit() {
        let text: String = ('一'..).take(1000).collect();
        assert!(sighting(&tweet(&text)).unwrap().pack().unwrap().len() < 940);
    }

    #[test]
    fn a_name_is_like_its_parts_and_its_other_spellings() {
        assert!(are_alike("#Eclipse", "eclipse") && are_alike("solar eclipse", "Eclipse"));
        assert!(!are_alike("eclipse", "clip"));
    }
}
