use aws_sdk_dynamodb::types::AttributeValue::{N, S};
use flockline::Options;
use flockline_local::Overrides;
use flockline_testing::{Group, TestApp, User, tweets_in};
use serde_json::json;

use crate::units::{PAGE, cost, reader_of_twenty};

/// In read units: cold, and then warm.
async fn page_costs(app: &TestApp, reader: &User, path: &str) -> [f64; 2] {
    let page = async || {
        let (page, used) = cost(app, "read-timeline", reader.get(&format!("{path}?{PAGE}"))).await;
        assert_eq!(tweets_in(&page.success()).len(), 20);
        used.read_units
    };
    page().await;
    app.settle_cold().await;
    // What has just changed is read once more before it is kept.
    let [cold, _, warm] = [page().await, page().await, page().await];
    [cold, warm]
}

/// Gives it members who never post or read, by their rows alone.
async fn swell(app: &TestApp, group: &Group, members: u64) {
    let row = |member: u64| {
        let (pk, sk) = match group.kind {
            "list" => (format!("subscriptions#l{}", group.id), member.to_string()),
            _ => (format!("followers#c{}", group.id), format!("0000{member}")),
        };
        [("pk".into(), S(pk)), ("sk".into(), S(sk)), ("since".into(), S("1".into()))].into()
    };
    app.put_items("GraphTable", (1..=members).map(row)).await;
}

#[tokio::test]
async fn a_page_of_a_list_or_a_community_costs_what_home_does_with_20_members_or_5000() {
    let (app, reader, authors, _) = reader_of_twenty().await;
    let home = page_costs(&app, &reader, &reader.home_path()).await;
    let (list, club) =
        (reader.make_list(false, &Vec::from_iter(&authors)).await, authors[0].found(json!({})).await);
    reader.read(&club).await;
    for author in &authors {
        author.join(&club).await.success();
    }
    app.settle().await;
    reader.read(&list).await;
    for author in &authors {
        let body = json!({"text": "a tweet of ordinary length", "community_id": club.id, "share_with_followers": true});
        author.publish(body).await;
    }
    app.settle().await;

    let mut costs = Vec::new();
    for group in [&list, &club] {
        let few = page_costs(&app, &reader, &group.path("/tweets")).await;
        swell(&app, group, 4980).await;
        assert_eq!(page_costs(&app, &reader, &group.path("/tweets")).await, few);
        costs.push(few);
    }
    // A cold page reads the group's own record, and the journal. A list adds its owner, and marks of its own.
    assert_eq!([home, costs[0], costs[1]], [[22.0, 2.5], [24.5, 3.0], [23.0, 2.5]]);
}

#[tokio::test]
async fn ten_small_communities_and_ten_quiet_tags_add_nothing_to_a_page_but_each_community_on_a_cold_one() {
    let (app, reader, authors, _) = reader_of_twenty().await;
    let without = page_costs(&app, &reader, &reader.home_path()).await;
    let mut clubs = Vec::new();
    for (number, author) in authors.iter().enumerate().take(10) {
        clubs.push(author.found(json!({"access": "members"})).await);
        reader.join(&clubs[number]).await.success();
        reader.follow_tag(&format!("quiet{number}")).await;
    }
    app.settle().await;
    assert_eq!(page_costs(&app, &reader, &reader.home_path()).await, without);

    for (author, club) in authors.iter().zip(&clubs) {
        author.post_in(club, "a post of ordinary length").await;
    }
    app.settle().await;
    let [cold, warm] = page_costs(&app, &reader, &reader.home_path()).await;
    // An environment that has yet to see a community reads it once.
    assert!(warm == without[1] && cold <= without[0] + 0.5 * 10.0, "{cold} {warm} {without:?}");
}

async fn written_for(app: &TestApp, work: impl Future) -> f64 {
    let so_far = async || {
        app.settle().await;
        app.stack.usage().values().map(|usage| usage.write_units).sum::<f64>()
    };
    let before = so_far().await;
    work.await;
    so_far().await - before
}

#[tokio::test]
async fn a_tag_that_nobody_follows_costs_its_posting_and_no_other_write() {
    let app = TestApp::cold(&[]).await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ben.follow_tag("other").await;
    ada.post("first").await;
    let plain = written_for(&app, ada.post("about rust")).await;
    assert_eq!(written_for(&app, ada.post("about #rust")).await, plain + 1.0);
    assert_eq!(written_for(&app, ada.post("about #other")).await, plain + 2.0);
}

#[tokio::test]
async fn a_community_of_a_million_costs_the_same_to_post_to_as_one_at_the_threshold() {
    let parameters = flockline_testing::owned(&[("CelebrityThreshold", "3")]);
    let app = TestApp::warm(1, Options { parameters, ..Options::default() }).await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let club = ada.found(json!({})).await;
    for member in [&ben, &cy] {
        member.join(&club).await.success();
    }
    ada.post_in(&club, "first").await;
    let post = async || {
        app.settle_cold().await;
        let (_, used) = cost(&app, "fanout", ada.post_in(&club, "hello")).await;
        (used.read_units, used.write_units)
    };
    let at_the_threshold = post().await;

    swell(&app, &club, 1000).await;
    let count = [
        ("pk", S(format!("source#c{}", club.id))),
        ("sk", S("count#0".into())),
        ("subscribers", N("1000000".into())),
    ];
    app.put_items("GraphTable", [count.map(|(name, value)| (name.to_owned(), value)).into()]).await;
    // Its own feed, and its author's home.
    assert_eq!((post().await, at_the_threshold.1), (at_the_threshold, 2.0));
    assert_eq!(ben.home().await.len(), 3);
}

#[tokio::test]
async fn replies_that_fill_a_large_communitys_feed_send_no_page_to_the_followed_authors() {
    let options = Options {
        parameters: flockline_testing::owned(&[("CelebrityThreshold", "2")]),
        ..Options::default()
    };
    let overrides = Overrides {
        variables: flockline_testing::owned(&[("TIMELINE_CAPACITY", "30")]),
        ..Overrides::default()
    };
    let app = TestApp::launch_with(options, overrides).await;
    let [reader, ada] = app.accounts(["reader", "ada"]).await;
    let club = ada.found(json!({})).await;
    reader.join(&club).await.success();
    let post = ada.post_in(&club, "discuss").await;
    for author in app.crowd(15).await {
        reader.follow(&author).await;
        author.post("hello").await;
    }
    for _ in 0..40 {
        ada.reply(&post, "more").await;
    }
    app.settle().await;

    let (page, used) = cost(&app, "read-timeline", reader.home_page("")).await;
    assert!(tweets_in(&page)[15..] == [post] && used.requests < 12, "{}", used.requests);
}
