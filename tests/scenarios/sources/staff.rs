//! A community's admins and moderators.

use flockline_testing::{Gate, TestApp};
use serde_json::{Value, json};

use crate::safety::reports::{decide, queue};
use crate::visibility::moderator;

#[tokio::test]
async fn its_staff_get_its_reports_and_may_remove_its_posts_and_members_and_no_others() {
    let app = TestApp::start().await;
    let [ada, keeper, troll, victim] = app.accounts(["ada", "keeper", "troll", "victim"]).await;
    let (club, other) = (ada.found(json!({})).await, troll.found(json!({})).await);
    ada.appoint(&club, &keeper, "moderator").await.success();
    troll.join(&club).await.success();
    let [inside, elsewhere, outside] =
        [troll.post_in(&club, "rude").await, troll.post_in(&other, "rude").await, troll.post("rude").await];
    let reports = [
        victim.report(&inside, "here").await,
        victim.report(&elsewhere, "there").await,
        victim.report(&outside, "out").await,
    ];

    let [case] = &queue(&keeper, "open").await[..] else { panic!("they should have one case") };
    let report = &case["reports"][0];
    assert_eq!(
        [&case["tweet_id"], &report["comment"], &report["reporter_id"]],
        [&json!(inside.id), &json!("here"), &Value::Null]
    );
    assert_eq!(queue(&moderator(&app).await, "open").await.len(), 3);
    victim.get("/2/reports").await.assert_problem(403, "moderator");
    decide(&keeper, &reports[1], json!({"status": "dismissed"})).await.assert_problem(404, "no report");
    decide(&troll, &reports[1], json!({"status": "dismissed"}))
        .await
        .assert_problem(403, "for others to decide");
    for foreign in [&elsewhere, &outside] {
        keeper.delete(&format!("/2/tweets/{}", foreign.id)).await.assert_problem(403, "Only its author");
    }
    keeper.ban(&club, &ada).await.assert_problem(403, "an admin");
    keeper.ban(&other, &victim).await.assert_problem(403, "a moderator");

    keeper.delete_tweet(&inside).await;
    keeper.ban(&club, &troll).await.success();
    decide(&keeper, &reports[0], json!({"status": "resolved"})).await.success();
    troll.delete(&club.path("/members/me")).await.success();
    troll.join(&club).await.assert_problem(403, "banned");
    assert_eq!(ada.ids(&club.path("/members?banned=true")).await, std::slice::from_ref(&troll.id));

    let log: Vec<Value> = ada.list("/2/moderation/log", &[("max_results", "2")]).await;
    assert!(
        log.iter().all(|it| it["moderator_id"] == keeper.id && it["moderator_subject"].is_null()),
        "{log:?}"
    );
    assert_eq!(flockline_testing::column(&log, "action"), ["resolve", "ban", "delete"]);
    assert!(troll.get("/2/moderation/log").await.success()["data"].is_null());
    assert_eq!(moderator(&app).await.get("/2/moderation/log").await.success()["meta"]["result_count"], 3);
    ada.enlist(&club, &troll).await.assert_problem(403, "banned");
    ada.dismiss(&club, &troll).await.success();
    troll.join(&club).await.success();
}

#[tokio::test]
async fn the_last_admin_needs_a_successor_and_if_erased_is_succeeded_by_the_first_moderator() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let (club, bare) = (ada.found(json!({})).await, ada.found(json!({})).await);
    ada.dismiss(&club, &ada).await.assert_problem(409, "last admin");
    ada.appoint(&club, &ada, "member").await.assert_problem(409, "last admin");
    for moderator in [&ben, &cy] {
        ada.appoint(&club, moderator, "moderator").await.success();
    }
    cy.appoint(&club, &cy, "admin").await.assert_problem(403, "an admin");
    cy.join(&bare).await.success();

    ada.delete("/2/users/me").await.success();
    app.settle().await;
    let roles = async |user: &flockline_testing::User| {
        let own: Vec<Value> =
            user.list("/2/users/me/communities", &[("community.fields", "membership")]).await;
        flockline_testing::column(&own, "membership")
    };
    assert_eq!([roles(&ben).await, roles(&cy).await], [vec!["admin"], vec!["member", "moderator"]]);
    cy.post_in(&bare, "it goes on").await;
    ben.appoint(&club, &cy, "admin").await.success();
    ben.dismiss(&club, &ben).await.success();
}

#[tokio::test]
async fn a_join_that_a_ban_overtakes_is_refused() {
    let (app, gate) = Gate::before("accounts", r#""membership":{"S":"member"}"#).await;
    let [ada, troll] = app.accounts(["ada", "troll"]).await;
    let club = ada.found(json!({})).await;

    let join = async { troll.join(&club).await.assert_problem(403, "banned") };
    gate.overtake(join, async { drop(ada.ban(&club, &troll).await.success()) }).await;
    assert_eq!(ada.ids(&club.path("/members")).await, std::slice::from_ref(&ada.id));
}

#[tokio::test]
async fn its_staff_can_neither_bury_a_report_nor_overrule_or_see_through_the_sites_moderators() {
    let app = TestApp::start().await;
    let ([ada, friend, victim], site) =
        (app.accounts(["ada", "friend", "victim"]).await, moderator(&app).await);
    let club = ada.found(json!({})).await;
    friend.join(&club).await.success();
    let report = victim.report(&friend.post_in(&club, "rude").await, "help").await;

    decide(&ada, &report, json!({"status": "dismissed", "note": "fine"})).await.success();
    assert_eq!(
        [
            queue(&ada, "open").await.len(),
            queue(&ada, "dismissed").await.len(),
            queue(&site, "open").await.len()
        ],
        [0, 1, 1]
    );
    decide(&site, &report, json!({"status": "resolved", "note": "referred"})).await.success();
    decide(&ada, &report, json!({"status": "dismissed"})).await.assert_problem(403, "have decided");

    assert_eq!([queue(&ada, "dismissed").await.len(), queue(&ada, "resolved").await.len()], [0, 1]);
    let log = ada.get("/2/moderation/log").await.success();
    let seen = format!("{log} {:?}", queue(&ada, "resolved").await);
    assert!(
        log["data"][0]["moderator_id"].is_null() && seen.contains("fine") && !seen.contains("referred"),
        "{seen}"
    );
}

#[tokio::test]
async fn a_member_cannot_hide_from_its_staff_by_a_block_nor_publish_by_an_edit_once_banned() {
    let app = TestApp::start().await;
    let [ada, troll] = app.accounts(["ada", "troll"]).await;
    let club = ada.found(json!({})).await;
    troll.join(&club).await.success();
    troll.block(&ada).await;
    let post = troll.post_in(&club, "rude").await;
    app.settle().await;
    assert_eq!((ada.read(&club).await, ada.home().await), (vec![post.clone()], vec![]));

    ada.ban(&club, &troll).await.success();
    troll.try_edit(&post, json!({"text": "ruder"})).await.assert_problem(403, "Only its members");
    app.service().await.delete(&format!("/2/tweets/{}", post.id)).await.success();
}
