use std::collections::HashMap;

use flockline_model::{Media, MediaKind, Tweet, TweetCounts, TweetId, UserId};
use flockline_text::Document;

use crate::{finds, query, reference, tweet};

fn accepts(wanted: &str, tweet: &Tweet, original: Option<&Tweet>) -> bool {
    let accounts = HashMap::from([("ada".into(), UserId::new(1))]);
    query(wanted).resolve(&accounts).matches(&Document::new(tweet, original))
}

#[test]
fn url_finds_words_side_by_side_in_one_link() {
    let text = "https://www.Example.com/cats/1 and example.org";
    assert!(finds("url:cats url:example.com url:\"http://www.example.com/cats\"", text));
    assert!(!finds("url:www.example.org", text) && !finds("url:and", text));
}

#[test]
fn a_pasted_url_finds_the_tweets_that_link_to_it() {
    let text = "see https://example.com/Rust_(fungus) now";
    for wanted in ["example.com", "(https://example.com/Rust_(fungus))", text, &format!("\"{text}\"")] {
        assert!(finds(wanted, text) && !finds(wanted, "see example com Rust fungus now"), "{wanted}");
    }
}

#[test]
fn a_cashtag_is_a_tag_and_a_price_is_a_keyword() {
    assert!(finds("$acme $100", "$ACME at $100") && !finds("$acme", "acme"));
}

#[test]
fn names_are_looked_up_wherever_they_stand() {
    assert_eq!(query("(to:Ada OR retweets_of:ben) -from:cy").usernames(), ["ada", "ben", "cy"]);
    assert!(accepts("cat -from:nobody", &tweet("cat"), None));
}

#[test]
fn a_conversation_is_its_root_and_its_replies() {
    let reply = Tweet { reply_to: reference(11, 1), root: Some(TweetId::new(10)), ..tweet("") };
    assert!(accepts("conversation_id:10 to:ada is:reply -conversation_id:100", &reply, None));
    assert!(accepts("conversation_id:100 -is:reply", &tweet(""), None));
}

#[test]
fn a_quote_is_found_by_what_it_quotes() {
    let quote = Tweet { quote_of: reference(12, 1), ..tweet("") };
    assert!(accepts("quotes_of_tweet_id:12 is:quote -is:retweet", &quote, None));
}

#[test]
fn a_retweet_has_the_content_of_its_original_and_its_own_counts_and_conversation() {
    let counts = TweetCounts { likes: 5, replies: 2, retweets: 1, quotes: 0 };
    let original = Tweet { id: TweetId::new(9), lang: "en".into(), counts, ..tweet("#cat") };
    let retweet = Tweet { retweet_of: reference(9, 1), ..tweet("") };
    let wanted = "cat has:hashtags lang:en is:retweet retweets_of:ada retweets_of_tweet_id:9";
    assert!(accepts(wanted, &retweet, Some(&original)));
    assert!(accepts("conversation_id:100 -min_likes:1", &retweet, Some(&original)));
    assert!(accepts(
        "cat min_likes:5 -min_likes:6 min_replies:2 min_reposts:1 -min_reposts:2",
        &original,
        None
    ));
}

#[test]
fn has_asks_for_one_kind_of_content() {
    let kinds = [("links", "a.com"), ("mentions", "@b"), ("hashtags", "#c"), ("cashtags", "$d")];
    for ((kind, own), (_, text)) in itertools::iproduct!(kinds, kinds) {
        assert_eq!(finds(&format!("cat has:{kind}"), &format!("cat {text}")), own == text);
    }
    let film = Media {
        kind: MediaKind::Video,
        url: String::new(),
        width: None,
        height: None,
        alt_text: None,
        upload: None,
    };
    assert!(accepts("cat has:media -has:images", &Tweet { media: vec![film], ..tweet("cat") }, None));
}

#[test]
fn a_language_covers_its_regions_and_a_region_only_itself() {
    let found = |code: &str| {
        let labels = ["zh", "zh-TW", "zh-CN", "zha", "iw"].into_iter();
        let wanted = format!("a lang:{code}");
        Vec::from_iter(
            labels.filter(|&lang| accepts(&wanted, &Tweet { lang: lang.into(), ..tweet("a") }, None)),
        )
    };
    assert_eq!(found("zh"), ["zh", "zh-TW", "zh-CN"]);
    assert_eq!(found("zh-tw"), ["zh-TW"]);
    assert_eq!(found("he"), ["iw"]);
}
