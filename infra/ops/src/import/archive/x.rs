//! X's archive: under `data/`, files that each give a JSON array a name in JavaScript.

use std::collections::{HashMap, HashSet};
use std::io::BufRead;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use flockline_model::Settings;
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::Value;

use super::folder::Folder;
use super::{Contents, mentions};
use crate::import::input::elements;
use crate::import::posts::Row;
use crate::import::source::Source;
use crate::import::time::Times;

/// A long post and its note are told to be one by so many of their first characters.
const OPENING: usize = 40;

/// `tweets.js`, and its further parts. It was `tweet.js` until 2022.
pub fn tweet_files(folder: &Folder) -> Vec<PathBuf> {
    let is_of_tweets = |name: &&String| {
        let part =
            name.strip_prefix("tweet").and_then(|rest| rest.trim_start_matches('s').strip_suffix(".js"));
        part.is_some_and(|part| part.is_empty() || part.starts_with("-part"))
    };
    folder.names_in("").iter().filter(is_of_tweets).filter_map(|name| folder.file(name)).collect()
}

pub fn read(folder: &Folder, files: &[PathBuf], limits: &Settings, contents: &mut Contents) -> Result<()> {
    let [account, profile, locks, notes, circle] =
        ["account.js", "profile.js", "protected-history.js", "note-tweet.js", "twitter-circle-tweet.js"].map(
            |name| {
                let mut all = Vec::new();
                folder.file(name).map(|path| for_each_in(&path, |it| all.push(it))).transpose().map(|_| all)
            },
        );
    let [account, profile] = [account?, profile?].map(|mut all| all.pop().unwrap_or_default());
    let description = profile["description"]["bio"].as_str().map(html_escape::decode_html_entities);
    contents.set_profile(
        account["username"].as_str(),
        account["accountDisplayName"].as_str(),
        description.as_deref(),
    );
    let last_lock = locks?.into_iter().max_by_key(|it| it["protectedAt"].to_string());
    contents.account.protected =
        last_lock.map(|it| it["action"].as_str().is_some_and(|it| it.eq_ignore_ascii_case("protect")));

    let notes = notes?
        .into_iter()
        .filter_map(|it| Some((it["createdAt"].as_str()?.parse::<Timestamp>().ok()?.as_second(), it)));
    let media = ["tweets_media", "tweet_media"]
        .into_iter()
        .flat_map(|it| folder.names_in(it).into_iter().map(move |name| (it, name)));
    let media = media.filter_map(|(within, name)| {
        Some((name.split_once('-')?.0.to_owned(), folder.file(Path::new(within).join(&name))?))
    });
    let reader = Reader { notes: notes.into_group_map(), media: media.into_group_map(), limits };
    let circle: HashSet<_> = circle?.iter().map(|tweet| tweet["id_str"].to_string()).collect();
    circle.iter().for_each(|_| contents.leave_out("posts to a Circle"));
    let mut first_versions = HashMap::new();
    for file in files {
        for_each_in(file, |tweet| match tweet["full_text"].as_str().or(tweet["text"].as_str()) {
            _ if circle.contains(&tweet["id_str"].to_string()) => {}
            Some(text) if text.starts_with("RT @") => {
                contents.leave_out("retweets, whose originals are not in the archive")
            }
            text => match text.and_then(|text| reader.post(&tweet, text, contents)) {
                Some(row) => {
                    first_versions.extend(row.external_id.clone().zip(first_version_of(&tweet)));
                    contents.posts.push(row);
                }
                None => contents.leave_out("entries without an id, a time or a text"),
            },
        })?;
    }
    contents.posts = with_edits_merged(std::mem::take(&mut contents.posts), &first_versions);
    Ok(())
}

/// `None` unless it is an edit.
fn first_version_of(tweet: &Value) -> Option<String> {
    let info = &tweet["edit_info"];
    let first = info["initial"]["editTweetIds"][0].as_str().or(info["edit"]["initialTweetId"].as_str())?;
    (tweet["id_str"] != first).then(|| first.into())
}

/// Each version of a post is a tweet of its own there. Here it has the first's id and time, and the last's content.
fn with_edits_merged(mut posts: Vec<Row>, first_versions: &HashMap<String, String>) -> Vec<Row> {
    for id in posts.iter_mut().flat_map(|row| [&mut row.external_id, &mut row.in_reply_to]).flatten() {
        if let Some(first) = first_versions.get(id) {
            id.clone_from(first);
        }
    }
    posts.sort_by(|a, b| (&a.external_id, a.created_at).cmp(&(&b.external_id, b.created_at)));
    posts.dedup_by(|later, earlier| {
        let is_edit = later.external_id == earlier.external_id;
        if is_edit {
            *earlier = Row { created_at: earlier.created_at, ..later.clone() };
        }
        is_edit
    });
    posts
}

/// Each element, without the one key that it is wrapped in.
fn for_each_in(path: &Path, mut visit: impl FnMut(Value)) -> Result<()> {
    let source = Source::open(path.into())?;
    let mut text = source.text()?;
    text.skip_until(b'=')?;
    for (line, element) in elements(text) {
        let name = path.file_name().unwrap_or_default().display();
        visit(
            match serde_json::from_str(element.map_err(|cause| anyhow!("{name}:{line}: {cause}"))?.get())? {
                Value::Object(wrapper) if wrapper.len() == 1 => {
                    wrapper.into_values().next().unwrap_or_default()
                }
                bare => bare,
            },
        );
    }
    Ok(())
}

struct Reader<'a> {
    /// By their second.
    notes: HashMap<i64, Vec<Value>>,
    /// By their tweet's id.
    media: HashMap<String, Vec<PathBuf>>,
    limits: &'a Settings,
}

fn list(value: &Value) -> impl Iterator<Item = &Value> + Clone {
    value.as_array().into_iter().flatten()
}

/// `keys` name a link's short address and its real one.
fn with_real_links(text: &str, links: &Value, [short, real]: [&str; 2]) -> String {
    let pairs = list(links).filter_map(|link| link[short].as_str().zip(link[real].as_str()));
    pairs
        .filter(|(short, _)| !short.is_empty())
        .fold(text.into(), |text, (short, real)| text.replace(short, real))
}

impl Reader<'_> {
    fn post(&self, tweet: &Value, escaped: &str, contents: &mut Contents) -> Option<Row> {
        let (id, time) =
            (tweet["id_str"].as_str()?, Times::default().parse(tweet["created_at"].as_str()?).ok()?);
        let mut media = list(
            Some(&tweet["extended_entities"]["media"])
                .filter(|it| it.is_array())
                .unwrap_or(&tweet["entities"]["media"]),
        );
        // X neither shows nor counts the names that a reply begins with.
        let shown_from = tweet["display_text_range"][0].as_str().and_then(|it| it.parse().ok()).unwrap_or(0);
        let text = html_escape::decode_html_entities(&String::from_iter(escaped.chars().skip(shown_from)))
            .into_owned();
        let text = media
            .clone()
            .filter_map(|item| item["url"].as_str())
            .fold(text, |text, link| text.replace(link, ""));
        let text = self
            .whole_of(text.trim(), time)
            .unwrap_or_else(|| with_real_links(&text, &tweet["entities"]["urls"], ["url", "expanded_url"]));
        let text = mentions::elsewhere(text.trim(), "x.com", self.limits.max_tweet_length);

        let mut row = Row::by(contents.account.subject.clone(), id.into(), time, text);
        row.in_reply_to = tweet["in_reply_to_status_id_str"].as_str().map(String::from);
        row.lang = tweet["lang"].as_str().and_then(flockline_text::canonical_language);
        for item in &mut media {
            contents.attach(
                &mut row,
                self.file_of(id, item),
                item["ext_alt_text"].as_str(),
                tweet["possibly_sensitive"] == true,
            );
        }
        Some(row)
    }

    /// A note has no id of its tweet, and two can share a second.
    fn whole_of(&self, cut: &str, time: Timestamp) -> Option<String> {
        let words = cut.split(' ').skip_while(|word| word.starts_with('@')).join(" ");
        let shown = words.split('…').flat_map(|it| it.split(" https://t.co/")).next().unwrap_or_default();
        let shared = |note: &&Value| {
            let whole = note["core"]["text"]
                .as_str()
                .unwrap_or_default()
                .split(' ')
                .skip_while(|word| word.starts_with('@'))
                .join(" ");
            whole.chars().zip(shown.chars()).take_while(|(a, b)| a == b).count()
        };
        let near = (-1..=1).filter_map(|lag| self.notes.get(&(time.as_second() + lag))).flatten();
        let note =
            near.max_by_key(shared).filter(|note| shared(note) >= shown.chars().count().clamp(1, OPENING))?;
        Some(with_real_links(
            note["core"]["text"].as_str()?,
            &note["core"]["urls"],
            ["shortUrl", "expandedUrl"],
        ))
    }

    /// It is named after its tweet and the end of its address. A film has several addresses, of which one is kept.
    fn file_of(&self, tweet: &str, item: &Value) -> Option<PathBuf> {
        let addresses = list(&item["video_info"]["variants"])
            .map(|it| &it["url"])
            .chain([&item["media_url_https"], &item["media_url"]]);
        let names = addresses
            .filter_map(|url| url.as_str()?.split('?').next()?.rsplit('/').next())
            .map(|end| format!("{tweet}-{end}"));
        let files = self.media.get(tweet)?;
        names.into_iter().find_map(|name| files.iter().find(|path| path.ends_with(&name)).cloned())
    }
}
