use std::collections::BTreeSet;

use flockline_text::{Plan, Query, Term, canonical_language, entities, language, weighted_length};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{document, query};

/// Few enough that they often meet, and each at the edge of some rule.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", "a", "B", "é", "ß", "3", "東", "京", "の", "か", "ー", "ｶ", "ﾞ", "서", "울", "ㅋ", "ก", "\u{E49}", "ำ", "हि",
    "👍", "🏽", "🇸", "\u{200D}", "\u{FE0F}", "\u{20E3}", "\u{301}", "#", "@", "＠", "$", ".", "、", "'", "-", "/", "(",
    ")", "?", ":", "http://", ".com", "t.co",
];

fn text() -> impl Strategy<Value = String> {
    let piece =
        prop_oneof![20 => select(PIECES).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    vec(piece, 1..24).prop_map(|pieces| pieces.concat())
}

fn finds(plan: &Plan, postings: &BTreeSet<Term>) -> bool {
    match plan {
        Plan::Term(term) => postings.contains(term),
        Plan::Tweet(_) => false,
        Plan::All(parts) => !parts.is_empty() && parts.iter().all(|part| finds(part, postings)),
        Plan::Any(parts) => parts.iter().any(|part| finds(part, postings)),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(2006),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_plan_finds_whatever_the_query_matches(text in text(), start: Index, length in 1..6_usize) {
        let excerpt: String = text.chars().skip(start.index(text.chars().count())).take(length).collect();
        let document = document(&text);
        if let Ok(query) = Query::parse(&excerpt, 512) && query.matches(&document) {
            prop_assert!(finds(&query.plan(), &document.terms()), "{excerpt:?}");
        }
    }

    #[test]
    fn an_unspaced_keyword_matches_as_a_substring_would(text in "[東京のー서ก 、]{1,12}", keyword in "[東京のー서ก]{2,3}|[東京]") {
        prop_assert_eq!(query(&keyword).matches(&document(&text)), text.contains(&keyword));
    }

    #[test]
    fn entities_are_ordered_apart_and_inside_the_text(text in text()) {
        let entities = entities(&text);
        prop_assert!(entities.iter().all(|entity| entity.start < entity.end && entity.end <= text.chars().count()));
        prop_assert!(entities.iter().tuple_windows().all(|(left, right)| left.end <= right.start));
    }

    #[test]
    fn texts_on_separate_lines_weigh_what_they_do_alone(first in text(), second in text()) {
        let together = weighted_length(&format!("{first}\n{second}"));
        prop_assert_eq!(together, weighted_length(&first) + 1 + weighted_length(&second));
    }

    #[test]
    fn a_refusal_points_into_the_query(text in text()) {
        if let Err(error) = Query::parse(&text, 20) {
            prop_assert!((1..=text.chars().count() + 1).contains(&error.position));
        }
    }

    #[test]
    fn a_detected_language_is_already_canonical(text in text()) {
        let code = language(&text);
        prop_assert_eq!(canonical_language(code), Some(code.into()));
    }
}
