//! Counting, when its rows change under it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use aws_sdk_dynamodb::types::AttributeValue::{N, S};
use flockline::{Call, Reply};
use flockline_testing::{TestApp, User};
use parking_lot::Mutex;
use reqwest::StatusCode;
use serde_json::{Value, json};

async fn metrics(of: &User) -> Value {
    of.get("/2/users/me?user.fields=public_metrics").await.success()["data"]["public_metrics"].take()
}

/// Does what an erasure does: counts what `transaction` would have, and removes the edge.
async fn erase_meanwhile(transaction: Call) {
    transaction.send().await.unwrap();
    let request: Value = serde_json::from_slice(transaction.body()).unwrap();
    let mut updates = request["TransactItems"].as_array().unwrap().iter().map(|part| &part["Update"]);
    let edge = updates.find(|update| update["TableName"] == "GraphTable").unwrap();
    let delete = json!({"TableName": "GraphTable", "Key": edge["Key"]}).to_string();
    transaction.another("DeleteItem", delete.into()).unwrap().send().await.unwrap();
}

#[tokio::test]
async fn an_unfollow_whose_row_is_erased_during_a_second_try_is_counted_once() {
    let (is_armed, refused) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(None)));
    let trigger = Arc::clone(&is_armed);
    let app = TestApp::intercepting(move |call: Call| {
        let (is_armed, refused) = (Arc::clone(&trigger), Arc::clone(&refused));
        async move {
            if call.function() != "tally" || !String::from_utf8_lossy(call.body()).contains("AccountsTable") {
                return call.send().await;
            }
            if is_armed.swap(false, SeqCst) {
                *refused.lock() = Some(call);
                let reasons = [json!({"Code": "ConditionalCheckFailed"})];
                let answer =
                    json!({"__type": "TransactionCanceledException", "CancellationReasons": reasons});
                return Ok(Reply::new(StatusCode::BAD_REQUEST, answer.to_string()));
            }
            let first_try = refused.lock().take();
            if let Some(transaction) = first_try {
                erase_meanwhile(transaction).await;
            }
            call.send().await
        }
    })
    .await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    ben.follow(&ada).await;
    cy.follow(&ada).await;
    app.settle().await;

    is_armed.store(true, SeqCst);
    cy.unfollow(&ada).await;
    app.settle().await;
    assert_eq!(metrics(&ada).await["followers_count"], 1);
}

#[tokio::test]
async fn a_counter_below_zero_hides_neither_its_account_nor_its_tweet() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let tweet = ada.post("hello").await;
    app.settle().await;
    for (table, pk, sk) in [("AccountsTable", &ada.id, "account"), ("TweetsTable", &tweet.id, "tweet")] {
        let item = app.dynamodb().update_item().table_name(table).key("pk", S(pk.clone()));
        let spoil = item.key("sk", S(sk.into())).update_expression("SET likes = :less");
        spoil.expression_attribute_values(":less", N("-1".into())).send().await.unwrap();
    }
    assert_eq!(ada.home().await, [tweet]);
    assert_eq!(metrics(&ada).await["like_count"], 0);
}
