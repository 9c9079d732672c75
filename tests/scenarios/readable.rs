//! What an account's owner is given, and bringing an account back to a stack that its owner has joined.

use std::fs::File;
use std::io::Read;

use flockline_testing::TestApp;
use flockline_testing::pictures::small_png;
use serde_json::{Value, json};
use tempfile::tempdir;
use zip::ZipArchive;

use crate::operating::flockline;

#[tokio::test]
async fn a_download_has_the_owners_things_as_text_and_nothing_that_is_hidden_from_them() {
    let (app, folder) = (TestApp::start().await, tempdir().unwrap());
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    ada.follow(&ben).await;
    let script = ada.post("<script>alert(1)</script>").await;
    ada.post_file(&small_png()).await;
    ada.delete_tweet(&ada.post("regretted").await).await;
    ben.like(&script).await;
    ada.like(&ben.post("liked").await).await;
    ada.like(&cy.post("locked since").await).await;
    cy.edit_profile(json!({"protected": true})).await.success();
    app.settle().await;
    let path = folder.path().join("ada.zip");

    flockline(&app, &["export", "--account", "ada", "--readable", path.to_str().unwrap()]).await.unwrap();

    let mut zip = ZipArchive::new(File::open(path).unwrap()).unwrap();
    let mut read = |name: &str| {
        let mut bytes = Vec::new();
        zip.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
        bytes
    };
    let [page, data] = ["index.html", "account.json"].map(|name| String::from_utf8(read(name)).unwrap());
    assert!(page.contains("&lt;script&gt;alert") && !page.contains("<script"), "{page}");
    assert!(!["regretted", "locked since"].iter().any(|text| page.contains(text) || data.contains(text)));
    let data: Value = serde_json::from_str(&data).unwrap();
    assert_eq!(data["counts"], json!({"followers": 0, "following": 1, "tweets": 2, "likes": 2}));
    assert_eq!((&data["following"], &data["likes"][1]["text"]), (&json!(["ben"]), &json!("liked")));
    assert_eq!(data["posts"][1]["counts"]["likes"], 1);
    assert!(read(data["posts"][0]["media"][0]["file"].as_str().unwrap()).starts_with(b"\x89PNG"));
}

#[tokio::test]
async fn a_restore_over_someone_who_has_signed_up_writes_nothing_and_its_advice_works() {
    let (old, new, folder) = (TestApp::start().await, TestApp::start().await, tempdir().unwrap());
    let [ada, ben] = old.accounts(["ada", "ben"]).await;
    let hello = ada.post("hello").await;
    ben.post("hi").await;
    old.settle().await;
    let path = folder.path().join("all.jsonl");
    let path = path.to_str().unwrap();
    flockline(&old, &["export", path]).await.unwrap();
    let newcomer = new.account("ada").await;

    let refusal = flockline(&new, &["import", "--export", path]).await.unwrap_err();

    assert!(refusal.contains(&newcomer.id) && refusal.contains("flockline erase"), "{refusal}");
    assert_eq!(newcomer.get("/2/users/by/username/ben").await.json["data"], Value::Null);
    flockline(&new, &["erase", &newcomer.id]).await.unwrap();
    new.settle().await;
    flockline(&new, &["import", "--export", path]).await.unwrap();
    new.settle().await;
    assert_eq!(new.account("ada").await.tweets().await, [hello]);
}
