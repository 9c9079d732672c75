//! How long the bytes stay, and how long a URL leads to them.

use std::fs;
use std::path::Path;
use std::time::Duration;

use flockline_testing::pictures::{encoded, fetch, small_png};
use flockline_testing::{TestApp, in_folder};
use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use super::sending::{append, begin, put};
use crate::operating::flockline;

const A_DAY_AND_A_BIT: Duration = Duration::from_hours(25);

async fn start() -> (TestApp, TempDir) {
    let folder = tempdir().unwrap();
    (TestApp::launch(in_folder(&folder)).await, folder)
}

/// How many objects the bucket holds once all work is done.
async fn objects(app: &TestApp, folder: &TempDir) -> usize {
    fn files_in(path: &Path) -> usize {
        fs::read_dir(path).map_or(1, |entries| entries.map(|entry| files_in(&entry.unwrap().path())).sum())
    }
    app.settle().await;
    files_in(&folder.path().join("s3/uploads"))
}

#[tokio::test]
async fn what_nothing_holds_expires_and_what_a_tweet_holds_stays() {
    let (app, folder) = start().await;
    let (ada, png) = (app.account("ada").await, small_png());
    let (tweet, unattached) = (ada.post_file(&png).await, ada.upload(&png).await);
    put(&begin(&ada, png.len()).await.1, &png).await;
    append(&ada, &begin(&ada, png.len()).await.0, "0", &png[..9]).await.success();
    assert_eq!(objects(&app, &folder).await, 2 + 2 + 1 + 1);

    app.advance_clock(A_DAY_AND_A_BIT).await;
    assert_eq!(objects(&app, &folder).await, 2);
    assert_eq!(fetch(&ada.media_of(&tweet).await["url"]).await.0, 200);
    ada.post_json("/2/tweets", json!({"media": {"media_ids": [unattached]}}))
        .await
        .assert_problem(400, "expired");
}

#[tokio::test]
async fn bytes_go_with_the_last_tweet_that_has_them_in_any_version() {
    let (app, folder) = start().await;
    let ada = app.account("ada").await;
    let [shared, later] = [ada.upload(&small_png()).await, ada.upload(&small_png()).await]
        .map(|id| json!({"media": {"media_ids": [id]}}));
    let [one, other] = [ada.publish(shared.clone()).await, ada.publish(shared).await];
    ada.try_edit(&other, later).await.success();
    ada.delete_tweet(&one).await;
    assert_eq!(objects(&app, &folder).await, 4);
    let history =
        format!("/2/tweets/{}/history?expansions=attachments.media_keys&media.fields=url", other.id);
    assert_eq!(fetch(&ada.get(&history).await.success()["includes"]["media"][1]["url"]).await.0, 200);

    ada.delete_tweet(&other).await;
    assert_eq!(objects(&app, &folder).await, 0);
}

#[tokio::test]
async fn a_profiles_picture_stays_until_it_is_replaced() {
    let (app, folder) = start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.edit_profile(json!({"profile_image_media_id": ada.upload(&small_png()).await})).await.success();
    let tweet = ada.post("hello").await;
    app.advance_clock(A_DAY_AND_A_BIT).await;
    ada.edit_profile(json!({"name": "Ada"})).await.success();
    assert_eq!(objects(&app, &folder).await, 2);
    let profile = ben.get("/2/users/by/username/ada?user.fields=profile_image_url").await.success();
    let author = ben
        .get(&format!("/2/tweets/{}?expansions=author_id&user.fields=profile_image_url", tweet.id))
        .await
        .success();
    for user in [&profile["data"], &author["includes"]["users"][0]] {
        assert_eq!(fetch(&user["profile_image_url"]).await.0, 200);
    }
    ada.edit_profile(json!({"profile_image_url": profile["data"]["profile_image_url"]})).await.success();
    assert_eq!(objects(&app, &folder).await, 2);
    ada.edit_profile(json!({"profile_image_url": "https://example.com/ada.png"})).await.success();
    assert_eq!(objects(&app, &folder).await, 0);
}

#[tokio::test]
async fn an_erasure_removes_every_byte() {
    let (app, folder) = start().await;
    let (ada, png) = (app.account("ada").await, small_png());
    ada.post_file(&png).await;
    ada.edit_profile(json!({"profile_image_media_id": ada.upload(&png).await})).await.success();
    append(&ada, &begin(&ada, png.len()).await.0, "0", &png).await.success();
    ada.delete("/2/users/me").await.success();
    assert_eq!(objects(&app, &folder).await, 0);
    app.advance_clock(A_DAY_AND_A_BIT).await;
    app.settle().await;
    assert_eq!(app.items("FeedsTable").await, []);
}

#[tokio::test]
async fn every_url_is_signed_for_a_short_while_so_a_lock_shuts_out_what_was_posted_before_it() {
    let app = TestApp::with(&[("MediaUrlMinutes", "10")]).await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let tweet = ada.post_file(&small_png()).await;
    let url = ben.media_of(&tweet).await["url"].as_str().unwrap().to_owned();
    assert!(url.contains("X-Amz-Expires=600&"), "{url}");
    for altered in [url.replace("Expires=600", "Expires=6000"), url.split_once('?').unwrap().0.to_owned()] {
        assert_eq!(fetch(&altered.into()).await.0, 403);
    }
    ada.lock(true).await;
    assert_eq!(ben.media_of(&tweet).await, Value::Null);
}

#[tokio::test]
async fn a_restart_and_an_export_keep_the_bytes() {
    let ((app, folder), copy) = (start().await, TestApp::start().await);
    let noise = RgbImage::from_fn(500, 500, |_, _| rand::random::<[u8; 3]>().into());
    let tweet = app.account("ada").await.post_file(&encoded(&noise.clone().into(), ImageFormat::Png)).await;
    app.stack.stop().await;
    let app = TestApp::launch(in_folder(&folder)).await;
    let file = folder.path().join("all.jsonl").to_str().unwrap().to_owned();
    flockline(&app, &["export", &file]).await.unwrap();
    for _ in 0..2 {
        flockline(&copy, &["import", "--export", &file]).await.unwrap();
    }
    copy.advance_clock(A_DAY_AND_A_BIT).await;
    copy.settle().await;
    let ada = copy.account("ada").await;
    let media = ada.media_of(&tweet).await;
    assert_eq!(image::load_from_memory(&fetch(&media["url"]).await.2).unwrap().into_rgb8(), noise);
    assert_eq!(fetch(&media["preview_image_url"]).await.1, "image/jpeg");
    ada.delete_tweet(&tweet).await;
    copy.settle().await;
    assert_eq!(fetch(&media["url"]).await.0, 404);
}
