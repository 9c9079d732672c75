//! The query language, end to end.

use flockline_testing::TestApp;

use crate::finding::{ask, found};

#[tokio::test]
async fn words_combine_with_or_negation_groups_and_phrases() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let [black_cat, cat_black, dog] = ["a black cat", "my cat is black", "a black dog 👍🏽"];
    for text in [black_cat, cat_black, dog] {
        ada.post(text).await;
    }
    app.settle().await;

    let cases: [(&str, &[&str]); 9] = [
        ("cat OR dog", &[black_cat, cat_black, dog]),
        ("dog OR cat my", &[cat_black, dog]),
        ("(dog OR cat) my", &[cat_black]),
        ("black -cat", &[dog]),
        ("black -(dog OR my)", &[black_cat]),
        ("\"black cat\"", &[black_cat]),
        ("“black cat”", &[black_cat]),
        ("ＢＬＡＣＫ　ｄｏｇ", &[dog]),
        ("👍", &[dog]),
    ];
    for (query, expected) in cases {
        assert_eq!(found(&ada, query).await, expected, "{query}");
    }
}

#[tokio::test]
async fn each_operator_picks_out_its_tweets() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let [root, reply, quote, link] =
        ["tea #Time", "tea for @cy", "tea $ACME", "tea https://example.com/pots"];
    let first = ada.post(root).await;
    ben.reply(&first, reply).await;
    let liked = cy.quote(&first, quote).await;
    ben.post(link).await;
    ada.like(&liked).await;
    ben.like(&liked).await;
    ben.like(&first).await;
    app.settle().await;

    let cases: [(&str, &[&str]); 13] = [
        ("#time", &[root]),
        ("@CY", &[reply]),
        ("$acme", &[quote]),
        ("from:ben", &[reply, link]),
        ("to:ada", &[reply]),
        ("url:example.com/pots", &[link]),
        (&format!("conversation_id:{}", first.id), &[root, reply]),
        ("tea is:reply", &[reply]),
        ("tea is:quote", &[quote]),
        ("tea has:links", &[link]),
        ("tea (has:mentions OR has:hashtags)", &[root, reply]),
        ("tea min_likes:1", &[root, quote]),
        ("tea min_likes:2", &[quote]),
    ];
    for (query, expected) in cases {
        assert_eq!(found(&ada, query).await, expected, "{query}");
    }
}

#[tokio::test]
async fn a_retweet_is_found_by_the_words_of_its_original() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let original = ada.post("tea").await;
    ben.retweet(&original).await;
    app.settle().await;

    let retweet = ben.tweets().await;
    assert_eq!(ada.search("tea is:retweet").await, retweet);
    assert_eq!(ada.search("retweets_of:ada").await, retweet);
    assert_eq!(ada.search("tea -is:retweet").await, [original]);
}

#[tokio::test]
async fn lang_keeps_one_language() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    ada.post("#tokyo 今日は東京に行きます").await;
    ada.post("#tokyo is where we are going this weekend").await;
    app.settle().await;

    assert_eq!(found(&ada, "#tokyo lang:ja").await, ["#tokyo 今日は東京に行きます"]);
}

#[tokio::test]
async fn chinese_japanese_and_korean_are_found_without_spaces() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let texts = ["東京タワーに行った", "京都の東にある", "我喜歡喝咖啡", "서울에서 만나요", "我的貓很可愛"];
    for text in texts {
        ada.post(text).await;
    }
    app.settle().await;

    for (query, index) in [("東京", 0), ("咖啡", 2), ("서울", 3), ("貓", 4)] {
        assert_eq!(found(&ada, query).await, [texts[index]], "{query}");
    }
}

#[tokio::test]
async fn marks_that_change_a_word_are_kept() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    for text in ["#हिन्दी", "#हिन", "कम", "काम", "กินข้าว", "สีขาว"]
    {
        ada.post(text).await;
    }
    app.settle().await;

    for (query, text) in [("#हिन्दी", "#हिन्दी"), ("#हिन", "#हिन"), ("कम", "कम"), ("ข้าว", "กินข้าว")]
    {
        assert_eq!(found(&ada, query).await, [text], "{query}");
    }
}

#[tokio::test]
async fn a_refused_query_points_at_the_place() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let cases = [
        ("cat (dog", 5),
        ("cat dog)", 8),
        ("東京 \"tower", 4),
        ("cat AND dog", 5),
        ("cat place:1", 5),
        ("cat min_likes:many", 5),
        ("-cat", 1),
        ("cat OR has:links", 8),
        (&"a ".repeat(51), 101),
        (&format!("{}a{}", "(".repeat(11), ")".repeat(11)), 11),
        (&"a".repeat(1025), 1025),
    ];
    for (query, place) in cases {
        ask(&ada, &[("query", query)]).await.assert_problem(400, &format!("at character {place})"));
    }
    ask(&ada, &[("query", "cat"), ("sort_order", "best")]).await.assert_problem(400, "sort_order");
}

#[tokio::test]
async fn a_word_is_found_beside_an_apostrophe() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    for text in ["Marlow's boat", "l’été", "O'Brien's"] {
        ada.post(text).await;
    }
    app.settle().await;

    for (query, text) in [("marlow", "Marlow's boat"), ("été", "l’été"), ("o'brien", "O'Brien's")] {
        assert_eq!(found(&ada, query).await, [text], "{query}");
    }
}

#[tokio::test]
async fn persian_and_arabic_keyboards_find_each_other() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let tags = ["#\u{6A9}\u{6CC}\u{641}", "#\u{643}\u{64A}\u{641}"];
    for tag in tags {
        ada.post(tag).await;
    }
    app.settle().await;

    for tag in tags {
        assert_eq!(found(&ada, tag).await, tags);
        assert_eq!(found(&ada, &tag[1..]).await, tags);
    }
}
