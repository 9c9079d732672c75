use flockline_text::topics;

use crate::{document, query, tweet};

fn strength(wanted: &str, text: &str) -> f64 {
    query(wanted).strength(&document(text))
}

fn labels(text: &str) -> Vec<String> {
    topics(&tweet(text)).into_iter().map(|topic| topic.label).collect()
}

#[test]
fn more_terms_more_often_in_a_shorter_text_match_better() {
    let texts = ["bird", "a cat on a mat", "a cat", "cat cat", "a cat and a dog"];
    assert!(texts.map(|text| strength("cat OR dog", text)).is_sorted_by(|one, next| one < next));
    assert!(strength("咖啡", "咖啡和咖啡") > strength("咖啡", "咖啡和紅茶"));
}

#[test]
fn negations_and_operators_do_not_change_the_strength() {
    assert_eq!(strength("cat -dog from:7 lang:en", "a cat"), strength("cat", "a cat"));
    assert_eq!(strength("from:7", "a cat"), 1.0);
}

#[test]
fn tags_come_before_distinctive_words() {
    let text = "@somebody the Café is really about espresso #Coffee #coffee $SBUX example.com/menu 2024";
    assert_eq!(labels(text), ["#Coffee", "$SBUX", "espresso", "Café"]);
}

#[test]
fn unspaced_topics_are_pairs_that_carry_meaning() {
    assert_eq!(labels("東京のカフェに行った"), ["東京", "カフ", "フェ"]);
    assert_eq!(labels("我的咖啡 서울에서 ㅋㅋ"), ["咖啡", "서울"]);
}

#[test]
fn a_tweet_has_at_most_eight_topics() {
    assert_eq!(labels("espresso #a #b #c #d #e #f #g #h #i").concat(), "#a#b#c#d#e#f#g#h");
}
