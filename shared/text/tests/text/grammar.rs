use flockline_text::{Plan, Query};

use crate::{finds, query};

fn refusal(text: &str) -> String {
    Query::parse(text, 512).unwrap_err().to_string()
}

#[test]
fn a_space_binds_tighter_than_or() {
    assert!(finds("cat OR dog bird", "cat") && !finds("cat OR dog bird", "dog"));
    assert!(!finds("(cat OR dog) bird", "cat") && finds("(cat OR dog)bird", "dog bird"));
}

#[test]
fn or_is_an_operator_only_whole_and_in_upper_case() {
    assert!(!finds("cat or dog", "cat") && finds("cat ORANGE \"OR\"", "cat or orange"));
}

#[test]
fn a_minus_excludes_a_term_a_phrase_or_a_group() {
    for wanted in ["cat -black", "cat -\"black cat\"", "cat -(black OR grey)"] {
        assert!(finds(wanted, "white cat") && !finds(wanted, "black cat"), "{wanted}");
    }
}

#[test]
fn a_phrase_keeps_its_order_and_ignores_punctuation() {
    assert!(finds("\"black cat\"", "Black, #cat!") && !finds("\"black cat\"", "cat black"));
    assert!(finds(r#""a \"black\" cat""#, "a black cat"));
}

#[test]
fn a_time_of_day_is_not_an_operator() {
    assert!(finds("12:30", "lunch at 12:30") && !finds("12:30", "30 of 12"));
}

#[test]
fn what_input_methods_type_works_like_the_plain_signs() {
    let plain = query("(\"a b\" OR $c) -lang:en");
    for typed in
        ["（“a b”　ＯＲ　＄ｃ）　－ｌａｎｇ：ｅｎ", "(「a b」 OR $c) −lang:en", "(『a b』 OR $c) -lang:en"]
    {
        assert_eq!(query(typed), plain, "{typed}");
    }
}

#[test]
fn a_plan_has_every_term_of_a_conjunction_and_no_negation_or_filter() {
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|word| query(word).plan());
    let plan = query("\"a b\" (c OR d lang:en) -e has:links (f OR is:reply)").plan();
    assert_eq!(plan, Plan::All(vec![a, b, Plan::Any(vec![c, d])]));
}

#[test]
fn every_branch_needs_a_standalone_term_in_it_or_around_it() {
    for (text, position) in [
        ("-cat", 1),
        ("min_likes:5 lang:en", 1),
        ("cat OR -dog", 8),
        ("(貓 OR is:reply) has:links", 7),
        ("-(-cat)", 1),
    ] {
        let error = Query::parse(text, 512).unwrap_err();
        assert!(error.position == position && error.to_string().contains("standalone"), "{text}: {error}");
    }
    assert!(finds("cat (has:links OR -dog)", "cat"));
}

#[test]
fn broken_syntax_is_refused_at_its_place() {
    for (text, position) in
        [("a OR", 5), ("OR a", 1), ("a OR OR b", 6), ("a ()", 4), ("a - b", 4), ("a --b", 4)]
    {
        assert_eq!(refusal(text), format!("expected something to search for (at character {position})"));
    }
    assert_eq!(refusal("貓　（ｄｏｇ"), "the closing `)` for this is missing (at character 3)");
    assert_eq!(refusal("貓 url:「a"), "the closing `\"` for this is missing (at character 7)");
    assert_eq!(refusal("a) b"), "this `)` closes nothing (at character 2)");
}

#[test]
fn an_unknown_operator_or_operand_is_refused_at_its_place() {
    for term in [
        "min_faves:1",
        "is:verified",
        "has:",
        "lang:english",
        "min_likes:-1",
        "conversation_id:x",
        "url:/",
        "$toolongtag",
        "AND",
    ] {
        assert!(refusal(&format!("貓 {term} b")).ends_with("(at character 3)"), "{term}");
    }
}

#[test]
fn fifty_terms_and_ten_levels_are_the_limits() {
    let nested = |depth| format!("{}a{}", "(".repeat(depth), ")".repeat(depth));
    assert!(finds(&"(a)".repeat(50), "a") && finds(&nested(10), "a"));
    assert_eq!(refusal(&"a ".repeat(51)), "the query has more than 50 terms (at character 101)");
    assert_eq!(refusal(&nested(11)), "parentheses are nested more than 10 deep (at character 11)");
    assert_eq!(Query::parse(&nested(100_000), usize::MAX).unwrap_err().position, 11);
}
