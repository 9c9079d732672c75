//! Archives of made-up accounts on X and Mastodon.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use flockline_testing::TestApp;
use flockline_testing::pictures::{fetch, flag, has_secret, sideways_jpeg, small_png};
use serde_json::{Value, json};
use tempfile::tempdir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Outcome, has_account, import_with, post_of, profile, texts};

type Files = Vec<(&'static str, Vec<u8>)>;

fn zipped(folder: &Path, files: &Files) -> PathBuf {
    let path = folder.join("archive.zip");
    let mut zip = ZipWriter::new(File::create(&path).unwrap());
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
    path
}

fn tarred(folder: &Path, files: &Files) -> PathBuf {
    let path = folder.join("archive.tar.gz");
    let mut tar = tar::Builder::new(GzEncoder::new(File::create(&path).unwrap(), Compression::fast()));
    tar.append_dir_all(".", unpacked(folder, files)).unwrap();
    tar.into_inner().unwrap().finish().unwrap();
    path
}

fn unpacked(folder: &Path, files: &Files) -> PathBuf {
    let root = folder.join("archive");
    for (name, bytes) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), bytes).unwrap();
    }
    root
}

async fn import(app: &TestApp, archive: &Path, subject: &str) -> Outcome {
    import_with(app, &["--archive", archive.to_str().unwrap(), "--as", subject], &[]).await
}

fn from_x() -> Files {
    let script = |name: &str, items: Value| format!("window.YTD.{name}.part0 = {items:#}").into_bytes();
    let tweet = |id: &str, minute: u8, text: &str, mut more: Value| {
        more["id_str"] = id.into();
        more["full_text"] = text.into();
        more["created_at"] = format!("Wed May 01 09:{minute:02}:00 +0000 2024").into();
        json!({"tweet": more})
    };
    let edit = json!({
        "entities": {"urls": [{"url": "https://t.co/aa", "expanded_url": "https://example.org/owls"}]},
        "edit_info": {"initial": {"editTweetIds": ["11", "17"]}},
    });
    let photo = json!({"url": "https://t.co/bb", "media_url_https": "https://pbs.example/media/p.jpg"});
    let tweets = json!([
        tweet("16", 5, "psst, Circle", json!({})),
        tweet("15", 4, "@stranger no", json!({"in_reply_to_status_id_str": "7"})),
        tweet("14", 3, "RT @stranger: not mine", json!({})),
        tweet("13", 2, "A long story, which goes on and on and on… https://t.co/cc", json!({})),
        tweet(
            "12",
            1,
            "with @ben https://t.co/bb",
            json!({"in_reply_to_status_id_str": "11", "extended_entities": {"media": [photo]}})
        ),
        tweet("17", 6, "1 &lt; 2 &amp; https://t.co/aa", edit),
        tweet("11", 0, "before its edit", json!({})),
    ]);
    let note = json!({"createdAt": "2024-05-01T09:02:00.000Z", "core": {"text": "A long story, which goes on and on and on to its end."}});
    vec![
        (
            "data/account.js",
            script("account", json!([{"account": {"username": "owl", "accountDisplayName": "An Owl"}}])),
        ),
        ("data/tweets.js", script("tweets", tweets)),
        (
            "data/twitter-circle-tweet.js",
            script("circle", json!([tweet("16", 5, "psst, Circle", json!({}))])),
        ),
        ("data/note-tweet.js", script("note_tweet", json!([{"noteTweet": note}]))),
        ("data/tweets_media/12-p.jpg", sideways_jpeg(&flag(40, 20))),
        ("data/direct-messages.js", script("direct_messages", json!([{"text": "psst"}]))),
    ]
}

fn from_mastodon(picture: &str) -> Files {
    let (public, followers) =
        ("https://www.w3.org/ns/activitystreams#Public", "https://owls.example/users/owl/followers");
    let id = |number: u8| format!("https://owls.example/users/owl/statuses/{number}");
    let note = |number: u8, html: &str, mut more: Value| {
        more["id"] = id(number).into();
        more["content"] = html.into();
        more["published"] = format!("2024-05-01T09:{number:02}:00Z").into();
        json!({"type": "Create", "object": more})
    };
    let mention =
        r#"<p>hi <a href="https://elsewhere.example/@ben" class="u-url mention">@<span>ben</span></a></p>"#;
    let activities = json!([
        note(1, mention, json!({"to": [public], "attachment": [{"url": picture, "name": "a flag"}]})),
        note(2, "<p>unlisted</p>", json!({"to": [followers], "cc": [public], "inReplyTo": id(1)})),
        note(3, "<p>psst, followers</p>", json!({"to": [followers], "cc": []})),
        note(4, "<p>psst, you</p>", json!({"to": ["https://elsewhere.example/users/ben"]})),
        note(5, "<p>psst, neighbours</p>", json!({"to": [public], "localOnly": true})),
        {"type": "Announce", "object": "https://elsewhere.example/statuses/9", "to": [public]},
    ]);
    vec![
        ("outbox.json", json!({"orderedItems": activities}).to_string().into_bytes()),
        ("media_attachments/files/1.png", small_png()),
    ]
}

#[tokio::test]
async fn an_archive_from_x_brings_threads_times_whole_texts_and_pictures() {
    let (app, folder) = (TestApp::start().await, tempdir().unwrap());
    let ben = app.account("ben").await;

    let outcome = import(&app, &zipped(folder.path(), &from_x()), "7").await;

    outcome.assert_success();
    for left_out in ["not in the archive: 1", "as posts of their own: 1", "messages"] {
        assert!(outcome.stdout.contains(left_out), "{}", outcome.stdout);
    }
    assert_eq!(profile(&app, "7").await["username"], "owl");
    let owl = app.account("7").await;
    let tweets = owl.tweets().await;
    assert_eq!(
        texts(&tweets),
        [
            "A long story, which goes on and on and on to its end.",
            "with @ben@x.com",
            "1 < 2 & https://example.org/owls"
        ]
    );
    let reply = post_of(&owl, "12").await;
    assert_eq!(reply["created_at"], "2024-05-01T09:01:00.000Z");
    assert_eq!(reply["referenced_tweets"][0]["id"], json!(tweets[2].id));
    let media = ben.media_of(&tweets[1]).await;
    let (status, _, bytes) = fetch(&media["url"]).await;
    assert_eq!((status, has_secret(&bytes), &media["height"]), (200, false, &json!(40)));
    assert_eq!(ben.mentions().await, []);

    import(&app, &unpacked(folder.path(), &from_x()), "7").await.assert_success();
    assert_eq!(owl.tweets().await, tweets);
}

#[tokio::test]
async fn an_archive_from_mastodon_publishes_only_what_was_public() {
    let (app, folder) = (TestApp::start().await, tempdir().unwrap());
    let ben = app.account("ben").await;
    let files = from_mastodon("/owls/media_attachments/files/1.png");

    for (subject, pack) in
        [("zipped", zipped as fn(&Path, &Files) -> PathBuf), ("tarred", tarred), ("unpacked", unpacked)]
    {
        let outcome = import(&app, &pack(folder.path(), &files), subject).await;

        outcome.assert_success();
        assert!(
            outcome.stdout.contains("left out: direct and followers-only posts: 2"),
            "{}",
            outcome.stdout
        );
        let tweets = app.account(subject).await.tweets().await;
        assert_eq!(texts(&tweets), ["unlisted", "hi @ben@elsewhere.example"]);
        assert_eq!(ben.media_of(&tweets[1]).await["alt_text"], "a flag");
    }
    assert_eq!((ben.mentions().await, ben.search("psst").await), (vec![], vec![]));
}

#[tokio::test]
async fn a_pictures_path_cannot_leave_the_archive() {
    let (app, folder) = (TestApp::start().await, tempdir().unwrap());
    fs::write(folder.path().join("private.png"), small_png()).unwrap();
    let archive = unpacked(folder.path(), &from_mastodon("/media_attachments/../../private.png"));

    let outcome = import(&app, &archive, "owl").await;

    assert!(outcome.stdout.contains("left out: pictures"), "{outcome:?}");
    let owl = app.account("owl").await;
    assert_eq!(owl.media_of(&owl.tweets().await[1]).await, Value::Null);
}

#[tokio::test]
async fn a_zip_that_escapes_swells_or_is_something_else_is_refused_whole() {
    let (app, folder) = (TestApp::start().await, tempdir().unwrap());
    let with = |name, bytes| [from_x(), vec![(name, bytes)]].concat();
    for (files, cause) in [
        (with("data/../../tweets.js", vec![]), "leads out of it"),
        (with("data/tweets-part1.js", vec![b' '; 24 << 20]), "unpacks to more than"),
        (vec![("notes.txt", vec![])], "neither X's"),
    ] {
        let outcome = import(&app, &zipped(folder.path(), &files), "owl").await;
        assert!(!outcome.succeeded && outcome.stderr.contains(cause), "{outcome:?}");
    }
    assert!(!has_account(&app, "owl").await);
}
