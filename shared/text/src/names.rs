//! The words by whose starts a person is found. Rows are stored under them, so a change here needs a migration.

use std::fmt;

use itertools::Itertools;

use crate::characters::is_letter_or_mark;
use crate::fold::unify;
use crate::token::{Token, tokens};

/// In characters. It is a whole username.
const LONGEST_WORD: usize = 15;
/// Each costs a write.
const MOST_WORDS: usize = 24;

/// Whole words come first, then the words within them: `lovelace` in `ada_lovelace` and `AdaLovelace`, and any
/// end of a name in a script that has no spaces.
pub fn name_words(username: &str, name: &str) -> Vec<String> {
    let whole = tokens(&format!("{username} {name}").chars().collect_vec());
    let humps =
        username.bytes().tuple_windows().positions(|(a, b)| a.is_ascii_lowercase() && b.is_ascii_uppercase());
    let humps = humps.filter_map(|before| username.get(before + 1..)).map(str::to_ascii_lowercase);
    let all =
        [username.to_ascii_lowercase()].into_iter().chain(whole.iter().map(|token| key(text_of(token))));
    all.chain(humps).chain(whole.iter().flat_map(ends)).unique().take(MOST_WORDS).collect()
}

fn ends(token: &Token) -> Vec<String> {
    let is_sign = |c: char| !is_letter_or_mark(c) && !c.is_numeric();
    let starts_word = |before: char, first: char| match token {
        Token::Word(_) => is_sign(before) && !is_sign(first),
        Token::Run(_) => true,
        Token::Emoji(_) => false,
    };
    let text = text_of(token);
    let pairs = text.chars().zip(text.char_indices().skip(1));
    pairs
        .filter(|(before, (_, first))| starts_word(*before, *first))
        .map(|(_, (at, _))| key(&text[at..]))
        .collect()
}

fn text_of(token: &Token) -> &str {
    let (Token::Word(text) | Token::Emoji(text) | Token::Run(text)) = token;
    text
}

fn key(word: &str) -> String {
    unify(word).chars().take(LONGEST_WORD).collect()
}

/// What has been typed so far. Each of its words must start one of a person's.
#[derive(Clone, Debug)]
pub struct NameQuery {
    longest: String,
    words: Vec<String>,
}

impl NameQuery {
    /// `None` if it has nothing to search for.
    pub fn parse(typed: &str) -> Option<Self> {
        let typed = typed.trim().trim_start_matches('@');
        let mut words =
            tokens(&typed.chars().collect_vec()).iter().map(|token| key(text_of(token))).collect_vec();
        // A username may begin with these, which are no word by themselves.
        if words.is_empty() && typed.starts_with('_') {
            words.push(key(typed.split(|c| c != '_').next()?));
        }
        Some(Self { longest: words.iter().max_by_key(|word| word.chars().count())?.clone(), words })
    }

    /// The start that the fewest people are likely to have.
    pub fn anchor(&self) -> &str {
        &self.longest
    }

    pub fn matches(&self, name_words: &[String]) -> bool {
        self.words.iter().all(|start| name_words.iter().any(|word| word.starts_with(start)))
    }
}

impl fmt::Display for NameQuery {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.words.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(typed: &str, username: &str, name: &str) -> bool {
        NameQuery::parse(typed).unwrap().matches(&name_words(username, name))
    }

    #[test]
    fn a_person_is_found_by_the_start_of_any_word_whatever_its_case_and_accents() {
        for typed in ["e", "EMI", "@zo", "zola emile", "e_z", "Émile Z"] {
            assert!(finds(typed, "e_z1840", "Émile Zola"), "{typed}");
        }
        for typed in ["mile", "ola", "emile x"] {
            assert!(!finds(typed, "e_z1840", "Émile Zola"), "{typed}");
        }
        assert!(
            finds("love", "AdaLovelace", "")
                && finds("brien", "x", "O’Brien")
                && finds("o'b", "x", "O’Brien")
        );
        assert!(finds("_", "_x", "") && finds("@__", "___", "") && finds("дост", "x", "Фёдор Достоевский"));
    }

    #[test]
    fn a_name_without_spaces_is_found_by_any_part() {
        assert!(["山", "山田", "太郎", "山田 太郎"].into_iter().all(|typed| finds(typed, "x", "山田太郎")));
        assert!(finds("민수", "x", "김민수") && !finds("郎太", "x", "山田太郎"));
    }

    #[test]
    fn the_stored_words_stay_as_they_are_and_are_few() {
        assert_eq!(name_words("Ada_L", "Ada King-Noel"), ["ada_l", "ada", "king", "noel", "l"]);
        assert_eq!(name_words("x", &String::from_iter('一'..'丰')).len(), MOST_WORDS);
        assert!(NameQuery::parse(" @ !").is_none());
    }
}
