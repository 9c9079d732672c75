//! What is served, for each kind of file.

use std::io::Cursor;

use flockline_testing::TestApp;
use flockline_testing::pictures::{SECRET, encoded, fetch, flag, has_secret, sideways_jpeg, small_png};
use image::codecs::gif::{GifDecoder, GifEncoder};
use image::{AnimationDecoder, Frame, GenericImageView, ImageFormat, Rgba, RgbaImage};
use serde_json::json;

#[tokio::test]
async fn a_sideways_photo_is_served_upright_and_without_its_metadata() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let sent = sideways_jpeg(&flag(700, 40));
    assert!(has_secret(&sent));
    let media = ben.media_of(&ada.post_file(&sent).await).await;
    assert_eq!(
        [&media["type"], &media["width"], &media["height"]],
        [&json!("photo"), &json!(40), &json!(700)]
    );
    assert_eq!(media["blurhash"].as_str().unwrap().len(), 28);
    for (url, height) in [(&media["url"], 700), (&media["preview_image_url"], 680)] {
        let (status, content_type, bytes) = fetch(url).await;
        let picture = image::load_from_memory(&bytes).unwrap();
        assert_eq!(
            (status, &*content_type, picture.height(), has_secret(&bytes)),
            (200, "image/jpeg", height, false)
        );
        assert!(
            picture.get_pixel(5, 5)[0] > 200 && picture.get_pixel(5, height - 5)[2] > 200,
            "red is on top"
        );
    }
}

#[tokio::test]
async fn every_kind_of_picture_is_known_by_its_bytes_and_served_as_what_it_is() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let see_through = RgbaImage::from_pixel(8, 4, Rgba([0, 255, 0, 100])).into();
    for (picture, format, served_as) in [
        (flag(8, 4), ImageFormat::Png, ImageFormat::Png),
        (flag(8, 4).into_rgb16().into(), ImageFormat::Png, ImageFormat::Png),
        (flag(8, 4).into_luma8().into(), ImageFormat::Jpeg, ImageFormat::Jpeg),
        (flag(8, 4), ImageFormat::Gif, ImageFormat::Png),
        (flag(8, 4), ImageFormat::WebP, ImageFormat::Jpeg),
        (see_through, ImageFormat::WebP, ImageFormat::Png),
        (flag(1, 1), ImageFormat::Png, ImageFormat::Png),
    ] {
        let tweet = ada.post_file(&[&encoded(&picture, format), SECRET].concat()).await;
        let (_, content_type, bytes) = fetch(&ada.media_of(&tweet).await["url"]).await;
        assert_eq!((&*content_type, has_secret(&bytes)), (served_as.to_mime_type(), false), "{format:?}");
        assert_eq!(
            image::load_from_memory_with_format(&bytes, served_as).unwrap().dimensions(),
            picture.dimensions()
        );
    }
    let strip = ada.post_file(&encoded(&flag(8192, 2), ImageFormat::Png)).await;
    assert_eq!(ada.media_of(&strip).await["width"], 4096);
}

#[tokio::test]
async fn an_animation_keeps_its_frames_and_loses_its_comment() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let (frames, mut sent) = ([flag(8, 4), flag(8, 4).fliph()].map(|it| it.into_rgba8()), Vec::new());
    GifEncoder::new(&mut sent).encode_frames(frames.clone().map(Frame::new)).unwrap();
    sent.splice(sent.len() - 1.., [&[0x21, 0xFE, SECRET.len() as u8], SECRET, b"\0;"].concat());
    let media = ada.media_of(&ada.post_file(&sent).await).await;
    let (_, content_type, bytes) = fetch(&media["url"]).await;
    assert_eq!(
        (&media["type"], &*content_type, has_secret(&bytes)),
        (&json!("animated_gif"), "image/gif", false)
    );
    let served =
        GifDecoder::new(Cursor::new(bytes)).unwrap().into_frames().map(|it| it.unwrap().into_buffer());
    assert_eq!(Vec::from_iter(served), frames);
}

#[tokio::test]
async fn a_film_is_served_as_it_came() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let film = [b"\0\0\0\x10ftypisom\0\0\0\0\0\0\0\x1cmdat", SECRET].concat();
    let media = ada.media_of(&ada.post_file(&film).await).await;
    assert_eq!((&media["type"], media.get("preview_image_url")), (&json!("video"), None));
    assert_eq!(fetch(&media["variants"][0]["url"]).await, (200, "video/mp4".into(), film.clone()));
    ada.edit_profile(json!({"profile_image_media_id": ada.upload(&film).await}))
        .await
        .assert_problem(400, "film");
}

#[tokio::test]
async fn anything_else_is_refused_with_the_cause() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let mut bomb = encoded(&flag(8, 4), ImageFormat::Gif);
    bomb[6..10].fill(0xFF);
    for (bytes, cause) in [
        (&b"\xEF\xBB\xBF <svg onload='alert(1)'/>"[..], "SVG or HTML"),
        (b"<!DOCTYPE html><script>alert(1)</script>", "SVG or HTML"),
        (b"II*\0\x08\0\0\0", "TIFF"),
        (b"\0\0\0\x18ftypheic\0\0\0\0", "HEIC"),
        (b"%PDF-1.7", "no known type"),
        (&small_png()[..60], "damaged or cut short"),
        (b"GIF89a<script>alert(1)</script>", "refused"),
        (&bomb, "65535 by 65535 pixels"),
        (b"", "from 1 byte"),
    ] {
        ada.try_upload(bytes).await.assert_problem(400, cause);
    }
}
