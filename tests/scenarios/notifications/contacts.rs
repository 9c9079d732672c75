use std::time::Duration;

use flockline::template::Template;
use flockline_model::{Clock, Variables};
use flockline_store::{Store, notifications};
use flockline_testing::{ADDRESS, NUMBER, TestApp, column, owned};
use serde_json::json;

use super::ALL_CHANNELS;

#[tokio::test]
async fn a_channel_that_is_off_says_which_parameter_turns_it_on() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    ada.propose("email", ADDRESS).await.assert_problem(403, "EmailSender");
    ada.propose("sms", NUMBER).await.assert_problem(403, "Sms");
    ada.register("apns", "0a").await.assert_problem(403, "ApnsApplication");
    ada.register("fcm", "token").await.assert_problem(403, "FcmApplication");
    ada.choose(json!({"email": ["like"]})).await.assert_problem(403, "off");
    assert_eq!(ada.settings().await, json!({"channels": {}, "contacts": [], "devices": []}));
}

#[tokio::test]
async fn an_address_gets_nothing_but_its_code_until_it_is_confirmed() {
    let app = TestApp::with(ALL_CHANNELS).await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.propose("email", ADDRESS).await.success();
    ben.post("one @ada").await;
    let code = app.last_code("email").await;
    assert!(!ada.settings().await.to_string().contains(&code));

    for _ in 0..2 {
        assert_eq!(ada.confirm("email", &code).await.success()["data"]["confirmed"], true);
    }
    assert_eq!(ada.propose("email", ADDRESS).await.success()["data"]["confirmed"], true);
    ben.post("two @ada").await;
    assert_eq!(column(&app.sent("email").await, "subject"), ["Your confirmation code", "@ben mentioned you"]);

    ada.propose("email", "other@example.com").await.success();
    ben.post("three @ada").await;
    assert_eq!(column(&app.sent("email").await[2..], "subject"), ["Your confirmation code"]);
    ada.delete(&ada.notifications_path("/contacts/email")).await.success();
    assert_eq!(ada.settings().await["contacts"], json!([]));
}

#[tokio::test]
async fn a_code_is_spent_by_five_wrong_tries_or_fifteen_minutes() {
    let app = TestApp::with(ALL_CHANNELS).await;
    let ada = app.account("ada").await;
    ada.confirm("sms", "123456").await.assert_problem(400, "No code");

    ada.propose("sms", NUMBER).await.success();
    for wrong in ["", "1", "22", "333", "4444"] {
        ada.confirm("sms", wrong).await.assert_problem(400, "wrong");
    }
    ada.confirm("sms", &app.last_code("sms").await).await.assert_problem(400, "too often");

    ada.propose("sms", NUMBER).await.success();
    let code = app.last_code("sms").await;
    app.advance_clock(Duration::from_mins(16)).await;
    ada.confirm("sms", &code).await.assert_problem(400, "expired");
}

#[tokio::test]
async fn codes_are_limited_for_each_address_and_each_account() {
    let app = TestApp::with(ALL_CHANNELS).await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    for _ in 0..5 {
        ada.propose("email", ADDRESS).await.success();
    }
    ben.propose("email", "A.da+1@EXAMPLE.com").await.assert_problem(429, "Try again at");

    for number in 0..5 {
        ada.propose("sms", &format!("+1555555010{number}")).await.success();
    }
    ada.propose("email", "fresh@example.com").await.assert_problem(429, "Too many");

    app.advance_clock(Duration::from_hours(24)).await;
    ada.propose("email", ADDRESS).await.success();
}

#[tokio::test]
async fn what_is_not_one_plain_address_is_refused() {
    let app = TestApp::with(ALL_CHANNELS).await;
    let ada = app.account("ada").await;
    for address in
        ["", "ada", "ada@host", "a@example.com,b@example.com", "ada@example.com\r\nBcc: b", "é@example.com"]
    {
        ada.propose("email", address).await.assert_problem(400, "email address");
    }
    for number in ["5555550100", "+0123456789", "+1 555 555 0100", "+1234567890123456"] {
        ada.propose("sms", number).await.assert_problem(400, "E.164");
    }
    ada.propose("pigeon", ADDRESS).await.assert_problem(400, "pigeon");
    ada.choose(json!({"email": ["poke"]})).await.assert_problem(400, "poke");
}

#[tokio::test]
async fn erasing_an_account_leaves_no_row_of_its_own() {
    let app = TestApp::with(ALL_CHANNELS).await;
    let (ada, ben) = (app.reachable_account("ada").await, app.account("ben").await);
    for (fan, author) in [(&ada, &ben), (&ben, &ada)] {
        fan.follow(author).await;
        fan.hear_all_of(author).await.success();
    }
    ada.choose(json!({"sms": []})).await.success();
    app.settle().await;
    ada.add("notifications/read", json!({})).await.success();

    let template = Template::load(&owned(ALL_CHANNELS)).unwrap();
    let variables = Variables(template.functions["AccountsFunction"].variables());
    let store = Store::new(&app.stack.aws(), variables, Clock::system()).unwrap();
    notifications::erase(&store, ada.id.parse().unwrap()).await.unwrap();

    let left = app.items("InboxTable").await;
    let owners: Vec<_> = left.iter().map(|row| row["pk"].as_s().unwrap()).collect();
    assert_eq!(owners, [&format!("inbox#{}", ben.id)]);
}
