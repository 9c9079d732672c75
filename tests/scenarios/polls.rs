//! One secret vote for each account, and an end that is announced.

use std::time::Duration;

use flockline_testing::{Response, TestApp, Tweet, User};
use futures::future::join_all;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::operating::flockline;

const PAST_THE_END: Duration = Duration::from_mins(6);

async fn ask(author: &User) -> Tweet {
    author
        .publish(json!({"text": "Tea?", "poll": {"options": ["Yes", "No", "Later"], "duration_minutes": 5}}))
        .await
}

async fn vote(voter: &User, poll: &Tweet, position: usize) -> Response {
    voter.post_json(&format!("/2/tweets/{}/votes", poll.id), json!({"position": position})).await
}

async fn poll_in(reader: &User, tweet: &Tweet) -> Value {
    let path = format!(
        "/2/tweets/{}?expansions=attachments.poll_ids&poll.fields=voting_status,duration_minutes",
        tweet.id
    );
    reader.get(&path).await.success()["includes"]["polls"][0].take()
}

async fn totals(app: &TestApp, reader: &User, tweet: &Tweet) -> Vec<u64> {
    app.settle().await;
    poll_in(reader, tweet).await["options"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["votes"].as_u64().unwrap())
        .collect()
}

async fn ends_told(user: &User) -> usize {
    user.list::<Value>("/2/users/me/notifications", &[("kinds", "poll_ended")]).await.len()
}

#[tokio::test]
async fn a_poll_reads_as_on_x_and_only_the_voter_sees_their_vote() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let poll = ask(&ada).await;
    let retweet = ben.retweet(&poll).await;
    vote(&ben, &retweet, 2).await.success();
    app.settle().await;
    let options = json!([
        {"position": 1, "label": "Yes", "votes": 0},
        {"position": 2, "label": "No", "votes": 1},
        {"position": 3, "label": "Later", "votes": 0},
    ]);
    let expected = json!({"id": poll.id, "options": options, "duration_minutes": 5, "voting_status": "open"});
    assert_eq!([poll_in(&ada, &poll).await, poll_in(&ada, &retweet).await], [expected.clone(), expected]);
    assert_eq!(ada.field(&poll, "attachments").await["poll_ids"], json!([poll.id]));
    assert_eq!(
        (&ben.field(&poll, "viewer").await["voted"], ada.field(&poll, "viewer").await.get("voted")),
        (&json!(2), None)
    );
    assert_eq!(ada.list::<Value>("/2/users/me/notifications", &[]).await.len(), 1, "only the retweet");
}

#[tokio::test]
async fn totals_are_exact_when_everyone_votes_for_everything_at_once_crowded_or_not() {
    for threshold in ["0", "3"] {
        let app = TestApp::with(&[("CrowdThreshold", threshold)]).await;
        let (ada, crowd) = (app.account("ada").await, app.crowd(12).await);
        let (poll, mut expected) = (ask(&ada).await, vec![0; 3]);
        for voters in crowd.chunks(4) {
            let tries = voters.iter().flat_map(|voter| (1..=3).map(|position| vote(voter, &poll, position)));
            for accepted in join_all(tries).await.iter().filter(|answer| answer.status == 200) {
                expected[accepted.json["data"]["position"].as_u64().unwrap() as usize - 1] += 1;
            }
            app.settle().await;
        }
        assert_eq!((expected.iter().sum::<u64>(), totals(&app, &ada, &poll).await), (12, expected));
        let lists = app.items("LikesTable").await.into_iter().map(|row| row["pk"].as_s().unwrap().clone());
        assert_eq!(
            lists.filter(|list| list.starts_with(&format!("voters#{}#", poll.id))).count(),
            if threshold == "0" { 0 } else { 8 }
        );

        app.advance_clock(PAST_THE_END).await;
        app.settle().await;
        assert_eq!(join_all(crowd.iter().chain([&ada]).map(ends_told)).await, [1; 13]);
    }
}

#[tokio::test]
async fn no_vote_is_changed_or_cast_after_the_end() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let poll = ask(&ada).await;
    vote(&ben, &poll, 4).await.assert_problem(400, "from 1 to 3");
    vote(&ben, &ada.post("no poll").await, 1).await.assert_problem(404, "has no poll");
    vote(&ben, &poll, 1).await.success();
    vote(&ben, &poll, 2).await.assert_problem(409, "option 1 already");
    app.settle().await;
    assert_eq!(ends_told(&ben).await, 0);

    app.advance_clock(PAST_THE_END).await;
    vote(&ben, &poll, 1).await.success();
    vote(&cy, &poll, 1).await.assert_problem(403, "has ended");
    assert_eq!(
        (totals(&app, &cy, &poll).await, &poll_in(&cy, &poll).await["voting_status"]),
        (vec![1, 0, 0], &json!("closed"))
    );
    assert_eq!([ends_told(&ada).await, ends_told(&ben).await, ends_told(&cy).await], [1, 1, 0]);
}

#[tokio::test]
async fn a_poll_keeps_to_xs_limits_and_no_edit_changes_it() {
    let app = TestApp::start().await;
    let (ada, service) = (app.account("ada").await, app.service().await);
    for (text, options, minutes, cause) in [
        ("", json!(["a", "b"]), 5, "a question"),
        ("?", json!(["a"]), 5, "2 to 4"),
        ("?", json!(["a", "b", "c", "d", "e"]), 5, "2 to 4"),
        ("?", json!(["a", " "]), 5, "not blank"),
        ("?", json!(["a", "b".repeat(26)]), 5, "the most is 25"),
        ("?", json!(["a", "b"]), 4, "from 5 to 10080"),
    ] {
        let body = json!({"text": text, "poll": {"options": options, "duration_minutes": minutes}});
        ada.post_json("/2/tweets", body).await.assert_problem(400, cause);
    }
    let poll = ask(&ada).await;
    service.try_edit(&poll, json!({"text": "Coffee?"})).await.assert_problem(400, "a poll's question");
    let others = json!({"poll": {"options": ["No", "Yes"], "duration_minutes": 5}, "text": "Tea?", "edit_options": {"previous_post_id": poll.id}});
    ada.post_json("/2/tweets", others).await.assert_problem(400, "cannot change `poll`");
    ada.try_edit(&poll, json!({"custom": {"a": 1}})).await.success();
}

#[tokio::test]
async fn an_outsider_cannot_vote_and_one_who_was_removed_is_not_told_of_the_end() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    ada.lock(true).await;
    ada.let_in(&ben).await;
    let poll = ask(&ada).await;
    vote(&cy, &poll, 1).await.assert_problem(403, "protected");
    vote(&ben, &poll, 1).await.success();
    ada.undo("followers", &ben.id).await;
    app.advance_clock(PAST_THE_END).await;
    app.settle().await;
    assert_eq!([ends_told(&ada).await, ends_told(&ben).await], [1, 0]);
}

#[tokio::test]
async fn a_restore_keeps_the_votes_and_the_end_and_an_erasure_takes_a_vote_back() {
    let (source, copy, folder) = (TestApp::start().await, TestApp::start().await, tempdir().unwrap());
    let [ada, ben] = source.accounts(["ada", "ben"]).await;
    let poll = ask(&ada).await;
    vote(&ben, &poll, 3).await.success();
    let file = folder.path().join("all.jsonl").to_str().unwrap().to_owned();
    flockline(&source, &["export", &file]).await.unwrap();
    for _ in 0..2 {
        flockline(&copy, &["import", "--export", &file]).await.unwrap();
    }
    let restored = copy.account("ben").await;
    vote(&restored, &poll, 1).await.assert_problem(409, "option 3 already");
    copy.advance_clock(PAST_THE_END).await;
    assert_eq!((totals(&copy, &restored, &poll).await, ends_told(&restored).await), (vec![0, 0, 1], 1));

    ben.delete("/2/users/me").await.success();
    assert_eq!(
        (totals(&source, &ada, &poll).await, source.items("LikesTable").await),
        (vec![0, 0, 0], vec![])
    );
}
