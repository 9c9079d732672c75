//! A picture's whole way: by a signed URL into the bucket, through `media`, and by another signed URL to a reader.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::post;
use crate::client::{Client, Request};

/// One white pixel.
const GIF: &[u8] = b"GIF89a\x01\0\x01\0\x80\0\0\xff\xff\xff\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";

pub async fn send_and_fetch(author: &Client, reader: &Client) -> Result<()> {
    let text = |value: &Value| value.as_str().map(String::from).context("an answer lacks a field");
    let browser = reqwest::Client::new();
    let begun =
        post(author, &["2", "media", "upload", "initialize"], json!({"total_bytes": GIF.len()})).await?;
    let id = text(&begun["data"]["id"])?;
    browser.put(text(&begun["data"]["upload_url"])?).body(GIF).send().await?.error_for_status()?;
    post(author, &["2", "media", "upload", &id, "finalize"], json!({})).await?;
    let tweet =
        text(&post(author, &["2", "tweets"], json!({"media": {"media_ids": [id]}})).await?["data"]["id"])?;

    let (path, query) =
        (["2", "tweets", &tweet], [("expansions", "attachments.media_keys"), ("media.fields", "url")]);
    let shown: Value = reader.send(Request::get(&path).with_query(&query)).await?.json()?;
    let served =
        browser.get(text(&shown["includes"]["media"][0]["url"])?).send().await?.error_for_status()?;
    ensure!(served.bytes().await?.starts_with(b"\x89PNG"), "what is served is not the cleaned picture");
    Ok(())
}
