//! Files to upload, and how an account uploads them.

use std::io::Cursor;

use base64::prelude::*;
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

use crate::{Client, Response, Tweet, User};

/// It stands for a place on Earth, wherever a file can hold one.
pub const SECRET: &[u8] = b"GPS 48.8584N 2.2945E";

/// Red on its left, and blue on its right.
pub fn flag(width: u32, height: u32) -> DynamicImage {
    RgbImage::from_fn(width, height, |x, _| if x < width / 2 { Rgb([255, 0, 0]) } else { Rgb([0, 0, 255]) })
        .into()
}

pub fn encoded(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn small_png() -> Vec<u8> {
    encoded(&flag(8, 4), ImageFormat::Png)
}

/// As a phone saves it: to be turned to the right, and with the secret in EXIF, in XMP, in a comment and after its end.
pub fn sideways_jpeg(picture: &DynamicImage) -> Vec<u8> {
    let segment = |marker: u8, parts: &[&[u8]]| {
        let body = parts.concat();
        [&[0xFF, marker][..], &(body.len() as u16 + 2).to_be_bytes(), &body].concat()
    };
    let orientation = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let metadata = [
        segment(0xE1, &[orientation, SECRET]),
        segment(0xE1, &[b"http://ns.adobe.com/xap/1.0/\0", SECRET]),
        segment(0xFE, &[SECRET]),
    ];
    let plain = encoded(picture, ImageFormat::Jpeg);
    [&plain[..2], &metadata.concat(), &plain[2..], SECRET].concat()
}

pub fn has_secret(bytes: &[u8]) -> bool {
    bytes.windows(SECRET.len()).any(|window| window == SECRET)
}

/// As a browser would, with no token. Gives the status, the content type and the bytes.
pub async fn fetch(url: &Value) -> (u16, String, Vec<u8>) {
    let response = Client::new(url.as_str().unwrap()).request(reqwest::Method::GET, "").send().await.unwrap();
    let content_type =
        response.headers().get("content-type").map_or("", |it| it.to_str().unwrap()).to_owned();
    (response.status().as_u16(), content_type, response.bytes().await.unwrap().into())
}

impl Client {
    pub async fn try_upload(&self, bytes: &[u8]) -> Response {
        self.post_json("/2/media/upload", json!({"media": BASE64_STANDARD.encode(bytes)})).await
    }

    /// Gives its id.
    pub async fn upload(&self, bytes: &[u8]) -> String {
        self.try_upload(bytes).await.success()["data"]["id"].as_str().unwrap().to_owned()
    }

    /// The tweet's first media item with all its fields, or null.
    pub async fn media_of(&self, tweet: &Tweet) -> Value {
        let fields = "url,preview_image_url,width,height,alt_text,blurhash,sensitive,variants";
        let path = format!("/2/tweets/{}?expansions=attachments.media_keys&media.fields={fields}", tweet.id);
        self.get(&path).await.success()["includes"]["media"][0].clone()
    }
}

impl User {
    pub async fn post_file(&self, bytes: &[u8]) -> Tweet {
        self.publish(json!({"media": {"media_ids": [self.upload(bytes).await]}})).await
    }
}
