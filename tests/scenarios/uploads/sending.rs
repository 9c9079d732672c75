//! The three ways in, and who may use what has come.

use std::time::Duration;

use flockline_testing::pictures::{fetch, small_png};
use flockline_testing::{Client, Response, TestApp, User, roles, template};
use reqwest::Method;
use serde_json::{Value, json};

/// As a browser or `curl -F` sends it.
async fn send_form(client: &Client, path: &str, fields: &[(&str, &[u8])]) -> Response {
    let part = |(name, value): &(&str, &[u8])| {
        [
            format!("--edge\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n").as_bytes(),
            value,
            b"\r\n",
        ]
        .concat()
    };
    let body: Vec<u8> = fields.iter().flat_map(part).chain(*b"--edge--\r\n").collect();
    Response::to(
        client
            .request(Method::POST, path)
            .header("content-type", "multipart/form-data; boundary=edge")
            .body(body),
    )
    .await
}

pub async fn begin(user: &User, size: usize) -> (String, Value) {
    let begun = json!({"total_bytes": size, "media_type": "image/png", "media_category": "tweet_image"});
    let begun = user.post_json("/2/media/upload/initialize", begun).await.success();
    (begun["data"]["id"].as_str().unwrap().to_owned(), begun["data"]["upload_url"].clone())
}

pub async fn append(user: &User, id: &str, index: &str, bytes: &[u8]) -> Response {
    send_form(
        user,
        &format!("/2/media/upload/{id}/append"),
        &[("media", bytes), ("segment_index", index.as_bytes())],
    )
    .await
}

pub async fn put(url: &Value, bytes: &[u8]) -> u16 {
    Client::new(url.as_str().unwrap())
        .request(Method::PUT, "")
        .body(bytes.to_vec())
        .send()
        .await
        .unwrap()
        .status()
        .as_u16()
}

async fn finalize(user: &User, id: &str) -> Response {
    Response::to(user.request(Method::POST, &format!("/2/media/upload/{id}/finalize"))).await
}

async fn state(user: &User, id: &str) -> Value {
    user.get(&format!("/2/media/upload?command=STATUS&media_id={id}")).await.success()["data"]["processing_info"]["state"].take()
}

async fn attach(user: &User, id: &str) -> Response {
    user.post_json("/2/tweets", json!({"media": {"media_ids": [id]}})).await
}

#[tokio::test]
async fn a_form_takes_a_small_file_at_once() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let fields = [("media_category", &b"tweet_image"[..]), ("media", &small_png())];
    let upload = send_form(&ada, "/2/media/upload", &fields).await.success()["data"].take();
    assert_eq!(upload["image"], json!({"w": 8, "h": 4, "image_type": "image/png"}));
    let tweet = ada.publish(json!({"media": {"media_ids": [upload["id"]]}})).await;
    assert_eq!(ada.field(&tweet, "attachments").await["media_keys"], json!([upload["media_key"]]));
    send_form(&ada, "/2/media/upload", &fields[..1]).await.assert_problem(400, "no field `media`");
}

#[tokio::test]
async fn segments_may_come_in_any_order_and_twice_but_must_add_up() {
    let app = TestApp::start().await;
    let (ada, png) = (app.account("ada").await, small_png());
    let (id, _) = begin(&ada, png.len()).await;
    append(&ada, &id, "10", &png[20..]).await.success();
    finalize(&ada, &id).await.assert_problem(400, "`total_bytes` was");
    attach(&ada, &id).await.assert_problem(400, "not been finalized");
    append(&ada, &id, "2", &png).await.assert_problem(400, "`total_bytes` was");
    append(&ada, &id, "1000", b"x").await.assert_problem(400, "0 to 999");
    assert_eq!(state(&ada, &id).await, "pending");
    for _ in 0..2 {
        append(&ada, &id, "2", &png[..20]).await.success();
    }
    for _ in 0..2 {
        assert_eq!(finalize(&ada, &id).await.success()["data"]["image"]["w"], 8);
    }
    assert_eq!(state(&ada, &id).await, "succeeded");
    append(&ada, &id, "2", &png[..20]).await.assert_problem(400, "takes no more bytes");
}

#[tokio::test]
async fn the_signed_url_takes_just_the_declared_size_and_changes_nothing_afterwards() {
    let app = TestApp::start().await;
    let (ada, png) = (app.account("ada").await, small_png());
    let (id, url) = begin(&ada, png.len()).await;
    assert_eq!(
        [put(&url, &png.repeat(2)).await, put(&url, &png).await, fetch(&url).await.0],
        [403, 200, 403]
    );
    finalize(&ada, &id).await.success();
    assert_eq!(put(&url, &vec![b'<'; png.len()]).await, 200);
    finalize(&ada, &id).await.success();
    let media = ada.media_of(&ada.publish(json!({"media": {"media_ids": [id]}})).await).await;
    assert!(fetch(&media["url"]).await.2.starts_with(b"\x89PNG"));

    let (id, url) = begin(&ada, 6).await;
    put(&url, b"<html>").await;
    finalize(&ada, &id).await.assert_problem(400, "HTML");
    assert_eq!(state(&ada, &id).await, "failed");
}

#[tokio::test]
async fn only_its_uploader_can_touch_an_upload() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let (id, own) = (ada.upload(&small_png()).await, ben.post("mine").await);
    for refused in [
        attach(&ben, &id).await,
        ben.try_edit(&own, json!({"media": {"media_ids": [id]}})).await,
        ben.edit_profile(json!({"profile_image_media_id": id})).await,
        ben.post_json("/2/media/metadata", json!({"id": id, "metadata": {}})).await,
        ben.get(&format!("/2/media/upload?media_id={id}")).await,
        finalize(&ben, &id).await,
        append(&ben, &id, "0", b"x").await,
    ] {
        refused.assert_problem(400, "Your media IDs are invalid");
    }
}

#[tokio::test]
async fn alt_text_and_a_warning_go_with_it_and_onto_a_socket() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let (id, mut socket) = (ada.upload(&small_png()).await, ada.watch_home().await);
    let describe = async |metadata| {
        ada.post_json("/2/media/metadata", json!({"id": id, "metadata": metadata})).await.success()
    };
    tokio::join!(
        describe(json!({"alt_text": {"text": "A flag"}})),
        describe(json!({"sensitive_media_warning": {"other": true}}))
    );
    let tweet = ada.publish(json!({"media": {"media_ids": [id]}})).await;
    assert_eq!(ada.field(&tweet, "possibly_sensitive").await, true);
    app.settle().await;
    let media = socket.events().await[0]["includes"]["media"][0].take();
    assert_eq!(
        (&media["alt_text"], &media["sensitive"], fetch(&media["url"]).await.0),
        (&json!("A flag"), &json!(true), 200)
    );
}

#[tokio::test]
async fn an_account_has_so_many_bytes_a_day_and_a_service_has_no_limit() {
    let app = TestApp::with(&[("DailyUploadMegabytes", "1")]).await;
    let ada = app.account("ada").await;
    let ask = async |client: &Client, size: u32| {
        client.post_json("/2/media/upload/initialize", json!({"total_bytes": size})).await
    };
    ask(&ada, 1_000_000).await.success();
    ask(&ada, 100_000).await.assert_problem(429, "1 MB a day");
    ask(&ada, 200 << 20).await.assert_problem(400, "100 MB");
    ask(&app.service().await.with_header("x-act-as", "ada"), 5 << 20).await.success();
    app.advance_clock(Duration::from_hours(24)).await;
    ask(&ada, 100_000).await.success();
}

#[tokio::test]
async fn with_uploads_off_the_routes_say_so_and_there_is_no_bucket_or_right_to_one() {
    let app = TestApp::with(&[("Uploads", "off")]).await;
    app.account("ada").await.try_upload(&small_png()).await.assert_problem(403, "turns them on with Uploads");
    assert!(template(&[]).of_type::<Value>("AWS::S3::Bucket").unwrap().is_empty());
    let allowed = |switch, key| {
        let roles = roles(&template(&[("Uploads", switch)])).into_iter();
        Vec::from_iter(
            roles.filter(|(_, role)| role.allows("s3:GetObject", key)).map(|(function, _)| function),
        )
    };
    assert_eq!(allowed("off", "MediaBucket/media/1/2"), [""; 0]);
    assert_eq!(allowed("on", "MediaBucket/incoming/1/2/whole"), ["media"]);
    assert_eq!(
        allowed("on", "MediaBucket/media/1/2"),
        ["accounts", "media", "notify", "post", "push", "read-timeline", "search"]
    );
}
