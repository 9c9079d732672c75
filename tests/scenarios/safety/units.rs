use flockline_testing::{TestApp, tweets_in};

use crate::units::{cost, reader_of_twenty};

#[tokio::test]
async fn a_page_keeps_its_budget_with_protected_authors_and_a_hundred_muted_words() {
    let (app, reader, authors, tweets) = reader_of_twenty().await;
    let page = async || {
        let query = "max_results=20&expansions=author_id&tweet.fields=public_metrics";
        let (page, used) = cost(&app, "read-timeline", reader.home_page(query)).await;
        assert_eq!(tweets_in(&page), tweets);
        (used.read_units, used.requests)
    };
    // What has just changed is read once more before it is kept.
    for author in &authors {
        author.lock(true).await;
    }
    app.settle_cold().await;
    let [cold, _, warm] = [page().await, page().await, page().await];
    assert!(cold.0 <= 22.0 && warm == (2.5, 2), "{cold:?} {warm:?}");

    for number in 0..100 {
        reader.mute_word(&format!("spoiler number {number}")).await;
    }
    app.settle_cold().await;
    let [cold, _, warm] = [page().await, page().await, page().await];
    assert!(cold.0 <= 23.0 && warm == (2.5, 2), "{cold:?} {warm:?}");
}

#[tokio::test]
async fn locking_costs_the_same_whatever_has_been_posted_and_whoever_follows() {
    let app = TestApp::cold(&[]).await;
    let [new, old] = app.accounts(["new", "old"]).await;
    old.post_many(60).await;
    for fan in app.crowd(10).await {
        fan.follow(&old).await;
    }
    let mut spent = Vec::new();
    for account in [&new, &old] {
        app.settle().await;
        let before = app.stack.usage();
        account.lock(true).await;
        app.settle().await;
        let used = app.stack.usage().into_iter().map(|(function, after)| after - before[&function]);
        let used = used.reduce(|one, other| one + other).unwrap();
        spent.push((used.read_units, used.write_units));
    }
    assert!(spent[0] == spent[1] && spent[0].1 <= 6.0, "{spent:?}");
}
