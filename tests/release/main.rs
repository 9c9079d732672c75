//! Holds the current code to every release in `kept/`: its data, messages, tokens, export, answers and surface.
//!
//! The recorder in `recorder/` says what each session does.

#![expect(clippy::unwrap_used, reason = "the helpers fail a test by panicking, as the tests do")]

mod compare;
mod holes;
mod kept;
mod replay;
mod surface;

use std::fs;

use flockline_testing::{TestApp, template};
use serde_json::Value;

use crate::compare::{Comparison, Order, ReleasedFields};
use crate::holes::Holes;
use crate::kept::{Opening, Release, assert_none, json_lines};
use crate::replay::replay;

#[tokio::test]
async fn old_items_and_tokens_give_the_same_answers_before_the_queued_work_is_done() {
    replay("before").await;
}

#[tokio::test]
async fn old_messages_and_outbox_rows_are_worked_off_to_the_same_answers() {
    replay("after").await;
}

#[tokio::test]
async fn an_old_export_restores_to_the_same_answers() {
    replay("restored").await;
}

#[tokio::test]
async fn writes_and_repairs_work_on_old_items() {
    replay("writes").await;
}

#[tokio::test]
async fn an_old_ticket_opens_a_socket_that_gets_the_same_events() {
    replay("sockets").await;
}

#[tokio::test]
async fn bad_requests_are_refused_in_the_same_words() {
    replay("refusals").await;
}

#[tokio::test]
async fn rate_limits_are_the_same() {
    replay("limits").await;
}

#[tokio::test]
async fn what_the_operator_turns_off_is_refused_in_the_same_words() {
    replay("less").await;
}

#[tokio::test]
async fn a_new_export_of_old_items_holds_the_same_records() {
    for release in Release::all() {
        let opened = release.open(Opening::Held, &release.sessions["before"].parameters).await;
        let file = opened.folder.path().join("export.jsonl");
        release.run(&opened.app, &["export", file.to_str().unwrap()]).await.unwrap();

        let released = Value::Array(json_lines(&release.read("export.jsonl.gz")));
        let current = Value::Array(json_lines(&fs::read_to_string(file).unwrap()));
        let comparison = Comparison { route: "export", released_fields: &ReleasedFields::default() };
        let differences = comparison.differences(&released, &current, Order::Any, &mut Holes::default());
        assert_none(&release, "the export differs", &differences);
    }
}

/// No answer shows an erased account's rows, so this looks in the tables.
#[tokio::test]
async fn an_erasure_that_the_release_began_is_finished() {
    for release in Release::all() {
        let (account, parameters) = (&release.accounts["half"], &release.sessions["after"].parameters);
        let before = release.open(Opening::Held, parameters).await;
        assert!(tables_with_rows_of(&before.app, account).await.contains(&"InboxTable".to_owned()));

        let after = release.open(Opening::Running, parameters).await;
        after.app.settle().await;
        // A tombstone stays, and a count of the day's codes expires by itself.
        assert_eq!(tables_with_rows_of(&after.app, account).await, ["AccountsTable", "LimitsTable"]);
    }
}

async fn tables_with_rows_of(app: &TestApp, account: &str) -> Vec<String> {
    let mut tables = Vec::new();
    for table in template(&[]).tables.into_keys() {
        if app.items(&table).await.iter().any(|item| item["pk"].as_s().unwrap().contains(account)) {
            tables.push(table);
        }
    }
    tables
}
