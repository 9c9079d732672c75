//! Terms are stored, so these tests spell them out: one that has to change calls for a new index.

use flockline_model::{Tweet, TweetId, UserId};
use flockline_text::Document;
use itertools::Itertools;

use crate::{document, reference, tweet};

fn terms(document: &Document) -> String {
    document.terms().iter().join(" ")
}

#[test]
fn a_word_is_posted_once_however_it_is_written() {
    assert_eq!(terms(&document("Café, CAFE! ｃａｆｅ 𝐜𝐚𝐟𝐞 👍👍🏽")), "from:7 w:cafe w:👍");
}

#[test]
fn unspaced_scripts_are_posted_as_bigrams_and_han_also_singly() {
    assert_eq!(terms(&document("東京タワー")), "from:7 w:タワ w:ワー w:京 w:京タ w:東 w:東京");
}

#[test]
fn a_word_with_an_apostrophe_is_posted_whole_and_in_parts() {
    assert_eq!(terms(&document("Ada’s l'été don't")), "from:7 w:ada w:ada's w:don't w:ete w:l w:l'ete");
}

#[test]
fn persian_letters_and_digits_are_posted_as_arabic_and_ascii_ones() {
    assert_eq!(terms(&document("\u{6A9}\u{6CC} \u{6F1}")), "from:7 w:1 w:\u{643}\u{64A}");
}

#[test]
fn tags_and_names_are_also_words() {
    assert_eq!(terms(&document("#Rust @Ada $ACME")), "at:ada cash:acme from:7 tag:rust w:acme w:ada w:rust");
}

#[test]
fn the_words_of_a_url_are_kept_apart() {
    assert_eq!(terms(&document("https://Example.com/cats")), "from:7 url:cats url:com url:example");
}

#[test]
fn a_long_url_costs_a_bounded_number_of_writes() {
    assert_eq!(document(&format!("example.com/{}", (0..500).join("/"))).terms().len(), 33);
}

#[test]
fn a_reply_reaches_its_thread_and_everyone_it_names() {
    let root = Some(TweetId::new(10));
    let mut reply = Tweet { reply_to: reference(11, 1), root, quote_of: reference(12, 3), ..tweet("@cy") };
    reply.entities[0].user = Some(UserId::new(2));
    assert_eq!(
        terms(&Document::new(&reply, None)),
        "at:cy from:7 mentions:1 mentions:2 quotes:12 replies:11 thread:10 to:1 w:cy"
    );
}

#[test]
fn a_retweet_has_the_words_of_its_original_but_mentions_nobody() {
    let mut original = Tweet { author: UserId::new(1), reply_to: reference(11, 3), ..tweet("hi @cy") };
    original.entities[0].user = Some(UserId::new(2));
    let retweet = Tweet { retweet_of: Some(original.reference()), ..tweet("") };
    assert_eq!(
        terms(&Document::new(&retweet, Some(&original))),
        "at:cy from:7 retweets-of:1 retweets:100 w:cy w:hi"
    );
}

#[test]
fn long_tags_are_shortened_and_stay_distinct() {
    let [one, other] = ["一", "二"].map(|last| document(&format!("#{}{last}", "貓".repeat(100))).terms());
    assert!(one.iter().all(|term| term.as_str().len() <= 200));
    assert!(one.difference(&other).any(|term| term.as_str().starts_with("tag:")));
}
