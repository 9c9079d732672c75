use std::time::{Duration, Instant};

use flockline_text::entities;

/// Each entity as it is written, sign and all.
fn spans(text: &str) -> Vec<String> {
    entities(text).iter().map(|entity| text.chars().take(entity.end).skip(entity.start).collect()).collect()
}

#[test]
fn every_kind_is_found_in_order() {
    assert_eq!(
        spans("$ACME up, says @ada: example.com/q3 #stocks"),
        ["$ACME", "@ada", "example.com/q3", "#stocks"]
    );
}

#[test]
fn offsets_count_code_points() {
    let [tag] = entities("😂𠮷 #go")[..] else { panic!("expected one entity") };
    assert_eq!((tag.start, tag.end), (3, 6));
}

#[test]
fn addresses_and_stray_signs_are_plain_text() {
    for text in [
        "joão@example.com",
        "我的email是a@b.com",
        "ada.dev+news@example.com",
        "😂!@bob",
        "＠＠",
        "#1",
        "$5",
        "#️⃣",
    ] {
        assert_eq!(entities(text), [], "{text}");
    }
}

#[test]
fn a_hashtag_keeps_its_vowel_signs() {
    assert_eq!(spans("#हिन्दी। #น้ำ"), ["#हिन्दी", "#น้ำ"]);
}

#[test]
fn signs_inside_a_url_are_part_of_it() {
    assert_eq!(spans("https://example.com/@ada/#top"), ["https://example.com/@ada/#top"]);
}

#[test]
fn a_url_leaves_the_sentence_its_punctuation() {
    assert_eq!(spans("(see example.com/a), or example.org?!"), ["example.com/a", "example.org"]);
    assert_eq!(spans("(example.com/Rust_(fungus))."), ["example.com/Rust_(fungus)"]);
    assert_eq!(spans("https://example.com，還有example.org"), ["https://example.com", "example.org"]);
}

#[test]
fn a_missing_space_makes_a_link_only_before_a_top_level_domain() {
    assert_eq!(spans("done.next tal.así notes.txt"), ["done.next"]);
}

#[test]
fn long_unbroken_text_takes_linear_time() {
    let started = Instant::now();
    for unit in ["a", "a.", "é-", "あ.", "#a", "@a", "http://", "a.com/(", "a.com?", "a.com_", "t.co/a,"] {
        entities(&unit.repeat(100_000 / unit.len()));
    }
    // A quadratic scan would take minutes.
    assert!(started.elapsed() < Duration::from_secs(20));
}
