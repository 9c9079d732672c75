//! Mastodon's `outbox.json` holds everything that the account has sent, direct messages too.

use std::fmt;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::Context;
use encoding_rs_io::DecodeReaderBytes;
use flockline_model::Settings;
use reqwest::Url;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::folder::Folder;
use super::html::text_of;
use super::{Contents, mentions};
use crate::import::posts::Row;

const PUBLIC: [&str; 3] = ["https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"];

pub fn read(
    folder: &Folder,
    outbox: &Path,
    limits: &Settings,
    contents: &mut Contents,
) -> anyhow::Result<()> {
    let json = |path: &Path| File::open(path).map(|file| BufReader::new(DecodeReaderBytes::new(file)));
    if let Some(actor) = folder.file("actor.json") {
        let actor: Value = serde_json::from_reader(json(&actor)?).context("actor.json is not JSON")?;
        contents.set_profile(
            actor["preferredUsername"].as_str(),
            actor["name"].as_str(),
            actor["summary"].as_str().map(text_of).as_deref(),
        );
        contents.account.protected = actor["manuallyApprovesFollowers"].as_bool();
    }
    let items = Items(&mut |activity| match activity["type"].as_str() {
        Some("Announce") => contents.leave_out("boosts"),
        _ if !is_public(&activity["object"]) => contents.leave_out("direct and followers-only posts"),
        _ if activity["object"]["localOnly"] == true => contents.leave_out("posts for that server alone"),
        _ => match post(&activity["object"], folder, limits, contents) {
            Some(row) => contents.posts.push(row),
            None => contents.leave_out("entries without an id or a time"),
        },
    });
    serde_json::Deserializer::from_reader(json(outbox)?)
        .deserialize_map(items)
        .context("outbox.json cannot be read")
}

/// An unlisted post can be read by anyone too. Whatever does not say so is not public.
fn is_public(note: &Value) -> bool {
    let addressees = [&note["to"], &note["cc"]]
        .into_iter()
        .flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
    addressees.filter_map(Value::as_str).any(|it| PUBLIC.contains(&it))
}

fn post(note: &Value, folder: &Folder, limits: &Settings, contents: &mut Contents) -> Option<Row> {
    let (id, published) = (note["id"].as_str()?, note["published"].as_str()?.parse().ok()?);
    let warning = note["summary"]
        .as_str()
        .filter(|it| !it.is_empty())
        .map(|summary| format!("CW: {}\n\n", text_of(summary)));
    let text = warning.unwrap_or_default() + &text_of(note["content"].as_str().unwrap_or_default());
    let host = Url::parse(id).ok()?.host_str()?.to_owned();
    let mut row = Row::by(
        contents.account.subject.clone(),
        id.into(),
        published,
        mentions::elsewhere(text.trim_end(), &host, limits.max_tweet_length),
    );
    row.in_reply_to = note["inReplyTo"].as_str().map(String::from);
    row.lang = note["contentMap"]
        .as_object()
        .and_then(|by_language| flockline_text::canonical_language(by_language.keys().next()?));
    for attachment in note["attachment"].as_array().into_iter().flatten() {
        // A server that keeps its files elsewhere puts something before the path.
        let path =
            attachment["url"].as_str().and_then(|url| folder.file(&url[url.find("media_attachments/")?..]));
        contents.attach(&mut row, path, attachment["name"].as_str(), note["sensitive"] == true);
    }
    if note["type"] == "Question" {
        contents.leave_out("polls, whose questions stay");
    }
    Some(row)
}

/// Hands over the activities one at a time. Some archives have `orderedItems` twice.
struct Items<'a>(&'a mut dyn FnMut(Value));

impl<'de> Visitor<'de> for Items<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object with a list of orderedItems")
    }

    fn visit_map<Map: MapAccess<'de>>(self, mut map: Map) -> Result<(), Map::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == "orderedItems" {
                map.next_value_seed(Items(self.0))?
            } else {
                map.next_value::<IgnoredAny>().map(drop)?
            }
        }
        Ok(())
    }

    fn visit_seq<Seq: SeqAccess<'de>>(self, mut items: Seq) -> Result<(), Seq::Error> {
        while let Some(activity) = items.next_element()? {
            self.0(activity);
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Items<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}
