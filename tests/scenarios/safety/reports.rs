use std::time::Duration;

use flockline_testing::{Client, Gate, Response, TestApp, User, column};
use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::visibility::moderator;

pub async fn queue(moderator: &Client, status: &str) -> Vec<Value> {
    moderator.list("/2/reports", &[("status", status), ("max_results", "1")]).await
}

pub async fn decide(by: &Client, report: &str, decision: Value) -> Response {
    by.send_json(Method::PUT, &format!("/2/reports/{report}"), decision).await
}

#[tokio::test]
async fn reports_of_one_target_are_one_case_with_one_open_report_for_each_reporter() {
    let app = TestApp::with(&[("EventTopic", "on")]).await;
    let (troll, reporters, moderator) =
        (app.account("troll").await, app.crowd(5).await, moderator(&app).await);
    let rude = troll.post("rude").await;
    let ids = join_all(reporters.iter().map(|reporter| reporter.report(&rude, "unkind"))).await;
    assert_eq!(reporters[0].report(&reporters[1].retweet(&rude).await, "again").await, ids[0]);
    let filed = reporters[0].post_json("/2/reports", json!({"user_id": troll.id, "category": "spam"})).await;
    assert_eq!(filed.status, 201);

    let open = queue(&moderator, "open").await;
    let summary = |case: &Value| json!([case["tweet_id"], case["user_id"], case["report_count"]]);
    assert_eq!(
        Vec::from_iter(open.iter().map(summary)),
        [json!([rude.id, troll.id, 5]), json!([null, troll.id, 1])]
    );
    assert_eq!(open[1]["reports"][0]["reporter_id"], reporters[0].id);
    let first = moderator.get(&format!("/2/reports/{}?max_results=4", ids[4])).await.success();
    let rest =
        format!("/2/reports/{}?pagination_token={}", ids[4], first["meta"]["next_token"].as_str().unwrap());
    let pages = [first, moderator.get(&rest).await.success()];
    assert_eq!(pages.map(|page| page["data"]["reports"].as_array().unwrap().len()), [4, 1]);

    let reports = app.sent("events").await.into_iter().filter(|event| event["type"] == "report");
    assert_eq!(
        reports.filter(|event| event["tweet_id"] == rude.id && event["target_user_id"] == troll.id).count(),
        5
    );
    assert_eq!(troll.notified_of().await, ["retweet"]);
}

#[tokio::test]
async fn a_decision_closes_the_case_and_a_later_report_opens_another() {
    let app = TestApp::start().await;
    let ([troll, ada, ben], moderator) = (app.accounts(["troll", "ada", "ben"]).await, moderator(&app).await);
    let rude = troll.post("rude").await;
    let (first, second) = (ada.report(&rude, "").await, ben.report(&rude, "").await);
    for status in ["resolved", "open", "dismissed", "dismissed"] {
        let case = decide(&moderator, &second, json!({"status": status, "note": "mild"})).await.success();
        assert_eq!([&case["data"]["id"], &case["data"]["status"]], [&first, status]);
        for listed in ["open", "resolved", "dismissed"] {
            assert_eq!(queue(&moderator, listed).await.len(), usize::from(listed == status));
        }
    }
    let later = ada.report(&rude, "worse now").await;
    assert_eq!(column(&queue(&moderator, "open").await, "id"), [later]);
    decide(&moderator, &first, json!({"status": "open"})).await.assert_problem(409, "reported since");
    decide(&moderator, "1", json!({"status": "open"})).await.assert_problem(404, "no report 1");
    let log: Vec<Value> = moderator.list("/2/moderation/log", &[]).await;
    assert_eq!(column(&log, "action"), ["dismiss", "reopen", "resolve"]);
}

#[tokio::test]
async fn the_copy_outlasts_an_edit_and_a_delete_and_then_expires() {
    let app = TestApp::start().await;
    let ([troll, ada], moderator) = (app.accounts(["troll", "ada"]).await, moderator(&app).await);
    let photo =
        json!({"items": [{"type": "photo", "url": "https://example.com/a.png", "alt_text": "rude too"}]});
    let rude = troll.publish(json!({"text": "rude", "media": photo})).await;
    troll.block(&ada).await;
    ada.report(&rude, "unkind").await;
    troll.edit(&rude, "kind").await;
    troll.delete_tweet(&rude).await;
    troll.edit_profile(json!({"username": "saint"})).await.success();
    app.settle().await;

    let copy = queue(&moderator, "open").await[0]["reports"][0]["copy"].take();
    let kept = [&copy["tweet"]["text"], &copy["media"][0]["alt_text"], &copy["user"]["username"]];
    assert_eq!(kept, ["rude", "rude too", "troll"]);
    app.advance_clock(Duration::from_hours(90 * 24)).await;
    let report = queue(&crate::visibility::moderator(&app).await, "open").await[0]["reports"][0].take();
    assert_eq!((&report["comment"], &report["copy"]), (&json!("unkind"), &Value::Null));
}

#[tokio::test]
async fn only_moderators_see_reports_and_not_even_they_learn_who_reported_them() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let boss = User::sign_up(app.sign_in(json!({"subject": "boss", "moderator": true})).await, "boss").await;
    let report = ada.report(&boss.post("rude").await, "I am Ada").await;
    let both = app.sign_in(json!({"subject": "backend", "service": true, "moderator": true})).await;
    for outsider in [&*ada, &app.service().await, &both.with_header("x-act-as", "ada")] {
        for path in ["/2/reports", &format!("/2/reports/{report}"), "/2/moderation/log"] {
            outsider.get(path).await.assert_problem(403, "moderator");
        }
        decide(outsider, &report, json!({"status": "dismissed"})).await.assert_problem(403, "moderator");
    }
    let seen = json!([queue(&boss, "open").await, boss.get(&format!("/2/reports/{report}")).await.success()])
        .to_string();
    assert!(seen.contains("rude") && !seen.contains(&ada.id) && !seen.contains("Ada"), "{seen}");
}

#[tokio::test]
async fn a_report_needs_one_target_that_its_reporter_may_see_and_is_rate_limited() {
    let app = TestApp::with(&[("RateLimits", "on")]).await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ben.lock(true).await;
    let secret = ben.post("secret").await;
    let refusals = [
        (json!({"category": "spam"}), 400, "one of `tweet_id` and `user_id`"),
        (json!({"user_id": ben.id, "category": "rude"}), 400, "category"),
        (
            json!({"user_id": ben.id, "category": "spam", "comment": "a".repeat(1001)}),
            400,
            "the most is 1000",
        ),
        (json!({"user_id": ada.id, "category": "spam"}), 400, "yourself"),
        (json!({"tweet_id": "1", "category": "spam"}), 404, "does not exist"),
        (json!({"tweet_id": secret.id, "category": "spam"}), 403, "protected"),
    ];
    for (body, status, cause) in refusals {
        ada.post_json("/2/reports", body).await.assert_problem(status, cause);
    }
    // The window may end once meanwhile.
    let report =
        async |_| ada.post_json("/2/reports", json!({"user_id": "1", "category": "spam"})).await.status;
    assert!(join_all((0..41).map(report)).await.contains(&429));
}

#[tokio::test]
async fn the_log_says_who_did_what_when_and_why_and_holds_nothing_that_was_not_done() {
    let app = TestApp::start().await;
    let troll = app.account("troll").await;
    let boss = User::sign_up(app.sign_in(json!({"subject": "boss", "moderator": true})).await, "boss").await;
    let (rude, account) = (troll.post("rude").await, format!("/2/users/{}", troll.id));
    let put = async |path: String, body| boss.send_json(Method::PUT, &path, body).await;
    put(format!("/2/tweets/{}/withheld", rude.id), json!({"country_codes": ["de"], "note": "1"}))
        .await
        .success();
    put(format!("{account}/withheld"), json!({"country_codes": [], "note": "2"})).await.success();
    put(format!("{account}/suspended"), json!({"suspended": true, "note": "3"})).await.success();
    put(format!("{account}/suspended"), json!({"suspended": false, "note": "4"})).await.success();
    put("/2/users/1/withheld".into(), json!({"country_codes": []})).await.assert_problem(404, "no account");
    boss.delete_tweet(&boss.post("my own").await).await;
    for _ in 0..2 {
        boss.delete(&format!("/2/tweets/{}?note=5", rude.id)).await.success();
    }
    boss.delete(&format!("{account}?note=6")).await.success();
    app.settle().await;

    let mut log: Vec<Value> = boss.list("/2/moderation/log", &[("max_results", "4")]).await;
    log.reverse();
    assert_eq!(column(&log, "action"), ["withhold", "withhold", "suspend", "unsuspend", "delete", "erase"]);
    assert_eq!(column(&log, "note"), ["1", "2", "3", "4", "5", "6"]);
    let first =
        ["moderator_id", "moderator_subject", "user_id", "tweet_id", "country_codes"].map(|key| &log[0][key]);
    assert_eq!(json!(first), json!([boss.id, "boss", troll.id, rude.id, ["DE"]]));
    assert!(column(&log, "created_at").is_sorted());
}

#[tokio::test]
async fn a_victim_can_report_a_protected_tweet_that_was_aimed_at_them_after_being_blocked() {
    let app = TestApp::start().await;
    let [troll, ben] = app.accounts(["troll", "ben"]).await;
    troll.lock(true).await;
    troll.let_in(&ben).await;
    let rude = troll.post("@ben is awful").await;
    troll.block(&ben).await;
    ben.report(&rude, "").await;
    assert_eq!(
        queue(&moderator(&app).await, "open").await[0]["reports"][0]["copy"]["tweet"]["text"],
        rude.text
    );
}

#[tokio::test]
async fn a_report_that_an_erasure_overtakes_leaves_no_copy() {
    let (app, gate) = Gate::before("accounts", "evidence#").await;
    let [troll, ben] = app.accounts(["troll", "ben"]).await;
    let report = async {
        ben.post_json("/2/reports", json!({"user_id": troll.id, "category": "spam"}))
            .await
            .assert_problem(404, "no account");
    };
    gate.overtake(report, async { drop(troll.delete("/2/users/me").await.success()) }).await;
    assert_eq!(app.items("InboxTable").await, []);
}

#[tokio::test]
async fn the_log_names_the_token_and_not_whom_it_acts_for() {
    let app = TestApp::start().await;
    let [troll, _] = app.accounts(["troll", "ben"]).await;
    let both = app.sign_in(json!({"subject": "backend", "service": true, "moderator": true})).await;
    both.with_header("x-act-as", "ben")
        .delete(&format!("/2/tweets/{}", troll.post("rude").await.id))
        .await
        .success();
    app.service().await.delete(&format!("/2/users/{}", troll.id)).await.success();
    let log: Vec<Value> = both.list("/2/moderation/log", &[]).await;
    assert_eq!(column(&log, "moderator_subject"), ["backend"; 2]);
    assert!(log.iter().all(|entry| entry["moderator_id"].is_null()));
}

#[tokio::test]
async fn the_copy_has_a_polls_options() {
    let app = TestApp::start().await;
    let ([troll, ada], moderator) = (app.accounts(["troll", "ada"]).await, moderator(&app).await);
    let poll = json!({"options": ["rude", "ruder"], "duration_minutes": 5});
    let id = ada.report(&troll.publish(json!({"text": "Which?", "poll": poll})).await, "").await;
    let case = moderator.get(&format!("/2/reports/{id}")).await.success();
    assert_eq!(case["data"]["reports"][0]["copy"]["poll_options"], poll["options"]);
}
