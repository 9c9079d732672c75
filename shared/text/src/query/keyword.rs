//! A word, phrase or tag on its own, with no operators: what a reader can mute.

use std::collections::BTreeSet;

use flockline_model::Tweet;

use super::clause::Clause;
use super::error::Cause;
use super::meaning;
use super::plan::Plan;
use crate::{Document, Term, entities};

/// It matches just what a search for it, in quotes, would find.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keyword {
    clause: Clause,
    plan: Plan,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct InvalidKeyword(#[from] Cause);

/// A tweet's text, each of its alt texts and each option of its poll, ready to be tried against many keywords.
pub struct Wording(Vec<(Document, BTreeSet<Term>)>);

impl Keyword {
    pub fn parse(typed: &str) -> Result<Self, InvalidKeyword> {
        let typed = typed.trim();
        let is_signed_word = typed.starts_with(['#', '$', '@']) && !typed.contains(char::is_whitespace);
        let clause = if is_signed_word { meaning::word(typed) } else { meaning::text(typed) }?;
        Ok(Self { plan: clause.plan().unwrap_or(Plan::NOTHING), clause })
    }

    pub fn is_in(&self, wording: &Wording) -> bool {
        // The terms rule out nearly every keyword, far more cheaply than matching does.
        wording.0.iter().any(|(document, terms)| is_met(&self.plan, terms) && self.clause.matches(document))
    }
}

impl Wording {
    pub fn of(tweet: &Tweet) -> Self {
        let as_tweet =
            |text: &String| Tweet { text: text.clone(), entities: entities(text), ..Tweet::default() };
        let alt_texts = tweet.media.iter().filter_map(|item| item.alt_text.as_ref());
        let options = tweet.poll.iter().flat_map(|poll| &poll.options);
        let others = alt_texts.chain(options).map(|text| Document::new(&as_tweet(text), None));
        let with_terms = |document: Document| {
            let terms = document.terms();
            (document, terms)
        };
        Self(others.chain([Document::new(tweet, None)]).map(with_terms).collect())
    }
}

fn is_met(plan: &Plan, terms: &BTreeSet<Term>) -> bool {
    match plan {
        Plan::Term(term) => terms.contains(term),
        Plan::Tweet(_) => true,
        Plan::All(plans) => plans.iter().all(|plan| is_met(plan, terms)),
        Plan::Any(plans) => plans.iter().any(|plan| is_met(plan, terms)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mutes(keyword: &str, text: &str) -> bool {
        let tweet = Tweet { text: text.into(), entities: entities(text), ..Tweet::default() };
        Keyword::parse(keyword).unwrap().is_in(&Wording::of(&tweet))
    }

    #[test]
    fn a_keyword_matches_as_a_search_does() {
        for (keyword, muted, spared) in [
            ("art", "Modern ART!", "a party"),
            ("art", "see #Art", "#smart"),
            ("#art", "see #Art", "modern art"),
            ("café", "le CAFE", "cafeteria"),
            ("ネタバレ", "映画のネタバレです", "ネタを探す"),
            (" season  finale ", "The season finale.", "finale of the season"),
            ("👍", "nice👍🏽", "nice👎"),
            ("@ada", "hi @Ada", "hi ada"),
            ("AND", "this and that", "android"),
            ("from:ada OR -x", "from:ada or x", "x"),
            ("example.com", "see https://example.com/a", "an example"),
        ] {
            assert_eq!([mutes(keyword, muted), mutes(keyword, spared)], [true, false], "{keyword}");
        }
    }

    #[test]
    fn a_polls_options_count_as_its_words() {
        let poll = flockline_model::Poll { options: vec!["The butler".into(), "No one".into()], minutes: 5 };
        let tweet = Tweet { text: "Who did it?".into(), poll: Some(poll), ..Tweet::default() };
        assert!(Keyword::parse("butler").unwrap().is_in(&Wording::of(&tweet)));
    }

    #[test]
    fn one_that_could_match_nothing_is_refused() {
        for typed in ["", " ", "?!", "#", "@"] {
            assert!(Keyword::parse(typed).is_err(), "{typed:?}");
        }
    }
}
