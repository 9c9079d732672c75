use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flockline::Options;
use flockline_testing::{TestApp, Tweet, User, column, tweets_in};
use serde_json::{Value, json};

async fn refusal(viewer: &User, path: &str) -> Value {
    let mut answer = viewer.get(path).await.success();
    assert!(answer["data"].is_null(), "{path}: {answer}");
    answer["errors"][0].take()
}

#[tokio::test]
async fn locking_hides_the_whole_past_at_once_and_followers_stay() {
    let app = TestApp::start().await;
    let [ada, fan, stranger] = app.accounts(["ada", "fan", "stranger"]).await;
    fan.follow(&ada).await;
    let past = [ada.post("old news").await];
    app.settle().await;
    for _ in 0..3 {
        assert_eq!(stranger.search("news").await, past);
    }

    app.pause().await;
    ada.lock(true).await;
    assert_eq!(stranger.search("news").await, []);
    assert_eq!([fan.home().await, fan.search("news").await], [past.clone(), past.clone()]);
    let error = refusal(&stranger, &format!("/2/tweets/{}", past[0].id)).await;
    assert_eq!(
        [&error["title"], &error["reason"], &error["section"]],
        ["Authorization Error", "protected", "data"]
    );
    for list in ["tweets", "followers", "following", "liked_tweets"] {
        let error = refusal(&stranger, &format!("/2/users/{}/{list}", ada.id)).await;
        assert_eq!(
            error["detail"],
            format!("Sorry, you are not authorized to see the user with id: [{}].", ada.id)
        );
    }
    let profile = stranger.get("/2/users/by/username/ada?user.fields=protected").await.success();
    assert_eq!(profile["data"]["protected"], true);

    ada.lock(false).await;
    assert_eq!(stranger.search("news").await, past);
}

#[tokio::test]
async fn a_request_waits_until_it_is_approved_and_both_are_told() {
    let app = TestApp::with(&[("EventTopic", "on")]).await;
    let owner = app.sign_in(json!({"subject": "ada"})).await;
    owner.post_json("/2/users", json!({"username": "ada", "protected": true})).await.success();
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let hello = ada.post("hello").await;
    ada.try_approve(&ben).await.assert_problem(404, "has not asked");

    for _ in 0..2 {
        let answer = ben.add("following", json!({"target_user_id": ada.id})).await.success();
        assert_eq!(answer["data"], json!({"following": false, "pending_follow": true}));
    }
    app.settle().await;
    assert_eq!((ben.home().await, ada.follow_requests().await), (vec![], vec![ben.id.clone()]));
    assert_eq!(ben.stands_to(&ada).await, json!(["follow_request_sent"]));
    assert_eq!(ada.stands_to(&ben).await, json!(["follow_request_received"]));

    ada.try_approve(&ben).await.success();
    let mut events = app.sent("events").await;
    assert_eq!((ben.home().await, ada.follow_requests().await), (vec![hello], vec![]));
    assert_eq!([ada.notified_of().await, ben.notified_of().await], [["follow_request"], ["follow_accepted"]]);
    let again = ben.add("following", json!({"target_user_id": ada.id})).await.success();
    assert_eq!(again["data"], json!({"following": true, "pending_follow": false}));
    let counts = ada.get("/2/users/me?user.fields=public_metrics").await.success();
    assert_eq!(counts["data"]["public_metrics"]["followers_count"], 1);
    events.sort_by_key(|event| event["id"].to_string());
    assert_eq!(column(&events, "type"), ["tweet", "follow_request", "follow"]);
    assert_eq!([&events[2]["actor_id"], &events[2]["target_user_id"]], [&ben.id, &ada.id]);
}

#[tokio::test]
async fn a_refusal_a_withdrawal_or_a_block_by_either_ends_a_request() {
    let app = TestApp::start().await;
    let (ada, waiting) = (app.account("ada").await, app.crowd(4).await);
    ada.lock(true).await;
    for requester in &waiting {
        requester.follow(&ada).await;
    }
    ada.undo("followers", &waiting[0].id).await;
    waiting[1].unfollow(&ada).await;
    ada.block(&waiting[2]).await;
    waiting[3].block(&ada).await;
    waiting[2].add("following", json!({"target_user_id": ada.id})).await.assert_problem(403, "blocks");
    ada.undo("blocking", &waiting[2].id).await;
    waiting[3].undo("blocking", &ada.id).await;

    assert_eq!(ada.follow_requests().await, [""; 0]);
    ada.lock(false).await;
    app.settle().await;
    for requester in &waiting {
        ada.try_approve(requester).await.assert_problem(404, "has not asked");
        assert_eq!(requester.stands_to(&ada).await, json!([]));
    }
}

#[tokio::test]
async fn unlocking_accepts_those_who_wait_even_if_it_is_locked_again_and_no_one_who_asks_after_that() {
    let app = TestApp::start().await;
    let ([ada, late], waiting) = (app.accounts(["ada", "late"]).await, app.crowd(53).await);
    ada.lock(true).await;
    for requester in &waiting {
        requester.follow(&ada).await;
    }
    app.pause().await;
    ada.lock(false).await;
    ada.lock(true).await;
    late.follow(&ada).await;
    app.resume().await;
    app.settle().await;

    assert_eq!(ada.follow_requests().await, [late.id]);
    assert_eq!(ada.list::<Value>("/2/users/me/followers", &[]).await.len(), waiting.len());
    assert_eq!(waiting[0].notified_of().await, ["follow_accepted"]);
}

#[tokio::test]
async fn a_removed_follower_loses_sight_at_once_and_can_still_undo_a_like_and_a_bookmark() {
    for threshold in ["1", "100"] {
        let app = TestApp::with(&[("CelebrityThreshold", threshold)]).await;
        let [ada, ben] = app.accounts(["ada", "ben"]).await;
        ada.lock(true).await;
        ada.let_in(&ben).await;
        app.settle().await;
        let secret = ada.post("secret").await;
        ben.like(&secret).await;
        ben.bookmark(&secret).await;
        app.settle().await;
        assert_eq!(ben.home().await.len(), 1);

        app.pause().await;
        ada.undo("followers", &ben.id).await;
        assert_eq!(ben.home().await, []);
        ben.add("likes", json!({"tweet_id": secret.id})).await.assert_problem(403, "protected");
        ben.undo("likes", &secret.id).await;
        ben.undo("bookmarks", &secret.id).await;
        ada.let_in(&ben).await;
        assert_eq!(
            ben.field(&secret, "viewer").await,
            json!({"liked": false, "retweeted": false, "bookmarked": false})
        );
    }
}

#[tokio::test]
async fn only_its_author_shares_a_protected_tweet_and_earlier_shares_stop_showing_it() {
    let app = TestApp::start().await;
    let [ada, fan, reader] = app.accounts(["ada", "fan", "reader"]).await;
    fan.follow(&ada).await;
    reader.follow(&fan).await;
    let hello = ada.post("hello").await;
    fan.retweet(&hello).await;
    let quote = fan.quote(&hello, "look").await;
    ada.lock(true).await;
    app.settle().await;

    let page = reader.home_page("expansions=referenced_tweets.id").await;
    assert_eq!((tweets_in(&page), &page["includes"]), (vec![quote.clone()], &Value::Null));
    assert_eq!([&page["errors"][0]["reason"], &page["errors"][0]["section"]], ["protected", "includes"]);
    assert_eq!(fan.home().await, [quote, hello.clone()]);
    fan.undo("retweets", &hello.id).await;
    fan.add("retweets", json!({"tweet_id": hello.id})).await.assert_problem(403, "protected");
    let quoting = json!({"text": "again", "quote_tweet_id": hello.id});
    fan.post_json("/2/tweets", quoting).await.assert_problem(403, "protected");
    fan.reply(&hello, "allowed").await;
    ada.quote(&hello, "mine").await;
    ada.retweet(&hello).await;
}

#[tokio::test]
async fn what_a_protected_account_does_to_a_tweet_is_for_its_followers_alone() {
    let app = TestApp::start().await;
    let [ada, fan, author] = app.accounts(["ada", "fan", "author"]).await;
    fan.follow(&ada).await;
    ada.lock(true).await;
    let hello = author.post("hello").await;
    ada.like(&hello).await;
    ada.retweet(&hello).await;
    let reply = ada.reply(&hello, "hi @fan").await;
    app.settle().await;

    for (list, shown) in [("liking_users", &ada.id), ("retweeted_by", &ada.id), ("thread", &reply.id)] {
        let path = format!("/2/tweets/{}/{list}", hello.id);
        assert_eq!([fan.ids(&path).await, author.ids(&path).await], [vec![shown.clone()], vec![]], "{list}");
    }
    assert_eq!((author.inbox().await, author.mentions().await), (vec![], vec![]));
    assert_eq!(fan.notified_of().await, ["mention"]);
}

#[tokio::test]
async fn a_service_imports_a_follow_as_approved() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.lock(true).await;
    ben.follow(&ada).await;
    let follow = json!({"target_user_id": ada.id, "import": {}});
    ben.add("following", follow.clone()).await.assert_problem(403, "service");
    let service = app.service().await.with_header("x-act-as", "ben");
    assert_eq!(service.post_json("/2/users/me/following", follow).await.success()["data"]["following"], true);
    assert_eq!((ben.stands_to(&ada).await, ada.follow_requests().await), (json!(["following"]), vec![]));
}

#[tokio::test]
async fn approvals_do_not_carry_anyone_past_the_most_follows() {
    let app = TestApp::with(&[("MaxFollows", "1")]).await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    ada.lock(true).await;
    ben.follow_all(&[&ada, &cy]).await;
    app.settle().await;
    ada.try_approve(&ben).await.assert_problem(403, "as many as it may");
    ada.lock(false).await;
    app.settle().await;
    assert_eq!(ben.stands_to(&ada).await, json!([]));
}

#[tokio::test]
async fn neither_a_token_nor_an_error_tells_what_a_protected_tweet_says() {
    let app = TestApp::warm(1, Options::default()).await;
    let [ada, spy] = app.accounts(["ada", "spy"]).await;
    ada.lock(true).await;
    ada.publish(json!({"text": "moving to Lisbon", "external_id": "lisbon"})).await;
    spy.post("bait").await;
    let mut socket = spy.connect().await;
    socket.track("from:ada porto").await;
    let regretted = ada.post("or Porto").await;
    app.settle().await;
    ada.delete_tweet(&regretted).await;
    app.settle().await;

    assert_eq!(socket.summary().await, [""; 0]);
    for order in ["recency", "relevancy"] {
        let path = format!(
            "/2/tweets/search/recent?query=(from:ada lisbon) OR bait&max_results=1&sort_order={order}"
        );
        let meta = spy.get(&path).await.success()["meta"].take();
        assert_eq!((&meta["result_count"], &meta["next_token"]), (&json!(1), &Value::Null), "{order}");
    }
    let by_id = async |id| {
        refusal(&spy, &format!("/2/users/{}/tweets/by/external_id/{id}", ada.id)).await.to_string()
    };
    assert_eq!(by_id("lisbon").await, by_id("madrid").await.replace("madrid", "lisbon"));
}

/// Whether any number that a page token may hold is this tweet's id.
fn names(page: &Value, tweet: &Tweet) -> bool {
    let bytes = URL_SAFE_NO_PAD.decode(page["meta"]["next_token"].as_str().unwrap_or_default()).unwrap();
    let id: u64 = tweet.id.parse().unwrap();
    let packed = Vec::from_iter(
        (0..9).map(|place| (id >> (7 * place)) as u8 & 0x7f | if place < 8 { 0x80 } else { 0 }),
    );
    bytes.windows(packed.len()).any(|window| window == packed)
}

#[tokio::test]
async fn no_token_of_a_wide_search_a_ranking_or_a_list_of_mentions_names_a_protected_tweet() {
    let app = TestApp::start().await;
    let [ada, fan, spy] = app.accounts(["ada", "fan", "spy"]).await;
    fan.follow(&ada).await;
    ada.lock(true).await;
    let secret = ada.post("twins, @spy").await;
    for number in 0..200 {
        spy.post(if number < 5 { "filler @spy" } else { "filler" }).await;
    }
    app.settle().await;
    let wide = Vec::from_iter((0..45).map(|number| format!("no{number}"))).join(" OR ");
    let search = "/2/tweets/search/recent?query=";
    for path in [
        format!("{search}twins OR {wide}"),
        format!("{search}(from:ada twins) OR {wide}"),
        format!("{search}twins OR filler&sort_order=relevancy"),
        format!("/2/users/{}/mentions?max_results=5", spy.id),
    ] {
        assert!(!names(&spy.get(&path).await.success(), &secret), "{path}");
    }
    assert!(names(&fan.get(&format!("{search}twins OR {wide}")).await.success(), &secret));
}

#[tokio::test]
async fn a_deleted_protected_reply_does_not_tell_where_it_was_posted() {
    let app = TestApp::start().await;
    let [ada, ben, spy] = app.accounts(["ada", "ben", "spy"]).await;
    ada.lock(true).await;
    let root = ben.post("hello").await;
    let reply = ada.reply(&root, "regretted").await;
    ada.delete_tweet(&reply).await;
    let thread = spy.get(&format!("/2/tweets/{}/thread", reply.id)).await.success();
    let muted = spy.add("muted_conversations", json!({"tweet_id": reply.id})).await.success();
    assert!(!format!("{thread} {muted}").contains(&root.id), "{thread} {muted}");
}

#[tokio::test]
async fn asking_again_is_news_after_an_approval_but_not_after_a_refusal() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.lock(true).await;
    let mut notices = Vec::new();
    for is_approved in [false, true, false] {
        ben.follow(&ada).await;
        app.settle().await;
        notices.push(column(&ada.inbox().await, "id"));
        if is_approved {
            ada.try_approve(&ben).await.success();
        }
        ada.undo("followers", &ben.id).await;
    }
    assert!(notices[0] == notices[1] && notices[1] != notices[2] && notices[2].len() == 1, "{notices:?}");
}
