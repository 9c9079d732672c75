//! Stands in for an empty stack, for `import --dry-run`. It checks a request by the engine's own rules, and keeps only names.

use std::collections::{BTreeMap, HashMap, HashSet};

use flockline_engine::Invalid;
use flockline_engine::accounts::ProfileChanges;
use flockline_engine::tweets::{Import, NewTweet};
use flockline_model::community::{Access, JoinPolicy};
use flockline_model::{Settings, token};
use http::StatusCode;
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::value::to_raw_value;
use serde_json::{Value, json};

use super::{Error, Request, Response};
use crate::cost::Imported;

const EXAMPLES: usize = 3;

pub struct Rehearsal {
    settings: Settings,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    usernames: HashSet<String>,
    /// The posts and the communities, each by the id that its name gives it, with a hash of its text.
    ids: HashMap<u64, u64>,
    followers: HashMap<u64, u64>,
    totals: Imported,
    examples: BTreeMap<&'static str, Vec<String>>,
}

fn id_of(name: &[&str]) -> u64 {
    token::hash(name.join("\n")) >> 1
}

fn refused(status: StatusCode, detail: impl ToString) -> Error {
    Error::Refused { status, detail: detail.to_string() }
}

impl Rehearsal {
    pub fn new(settings: Settings) -> Self {
        Self { settings, seen: Mutex::default() }
    }

    pub fn totals(&self) -> Imported {
        self.seen.lock().totals
    }

    /// The first few accounts and posts, as the API would be given them.
    pub fn examples(&self) -> Vec<String> {
        self.seen.lock().examples.values().flatten().cloned().collect()
    }

    pub(super) fn exchange(&self, request: &Request<'_>) -> Result<Response, Error> {
        let (subject, seen) = (request.acting_as.unwrap_or_default(), &mut *self.seen.lock());
        let body: Value = serde_json::from_slice(request.body.as_deref().unwrap_or(b"null"))?;
        let text = |key: &str| body[key].as_str().unwrap_or_default();
        let sought = request.query.first().map_or("", |(_, value)| value);
        let invalid = |fault| refused(StatusCode::BAD_REQUEST, fault);
        let id = match &request.path[1..] {
            ["users"] => {
                self.check_account(&body).map_err(invalid)?;
                if !text("username").is_empty()
                    && !seen.usernames.insert(text("username").to_ascii_lowercase())
                {
                    return Err(refused(
                        StatusCode::CONFLICT,
                        format!("The username `{}` is taken.", text("username")),
                    ));
                }
                seen.totals.accounts += 1;
                seen.show("account", subject, &body);
                Some(id_of(&[subject]))
            }
            ["tweets"] => {
                self.check_post(&body).map_err(invalid)?;
                let id = id_of(&[subject, text("external_id")]);
                let content = token::hash(text("text"));
                if !text("external_id").is_empty()
                    && *seen.ids.entry(id).or_insert(content) != content
                    && body["edit_options"].is_null()
                {
                    return Err(refused(StatusCode::CONFLICT, "Another post has this `external_id`."));
                }
                seen.publish(subject);
                seen.show("post", subject, &body);
                Some(id)
            }
            ["users", _, "tweets", ..] => {
                Some(id_of(&[subject, sought])).filter(|id| seen.ids.contains_key(id))
            }
            ["communities"] if body.is_null() => {
                Some(id_of(&["", sought])).filter(|id| seen.ids.contains_key(id))
            }
            ["communities"] => {
                let rules = json!([body["access"], body["join_policy"]]);
                serde_json::from_value::<(Option<Access>, Option<JoinPolicy>)>(rules)
                    .map_err(|error| refused(StatusCode::BAD_REQUEST, error))?;
                Some(id_of(&["", text("external_id")])).inspect(|id| _ = seen.ids.insert(*id, 0))
            }
            ["users", _, "retweets"] => {
                seen.publish(subject);
                Some(1)
            }
            ["media", ..] => {
                seen.totals.uploaded_bytes += body["total_bytes"].as_u64().unwrap_or(0);
                Some(rand::random::<u64>() >> 1)
            }
            _ => {
                text("target_user_id")
                    .parse()
                    .into_iter()
                    .for_each(|followed| *seen.followers.entry(followed).or_default() += 1);
                seen.totals.relations += 1;
                Some(1)
            }
        };
        let answer = json!({"data": id.map(|id| json!({"id": id.to_string()}))});
        Ok(Response { status: StatusCode::CREATED, body: answer.to_string().into() })
    }

    fn check_account(&self, body: &Value) -> Result<(), Invalid> {
        let [username, name, description, profile_image_url] =
            ["username", "name", "description", "profile_image_url"]
                .map(|key| body[key].as_str().map(String::from));
        let custom = body.get("custom").and_then(|it| to_raw_value(it).ok());
        ProfileChanges { username, name, description, profile_image_url, custom, ..ProfileChanges::default() }
            .validate(&self.settings)
    }

    fn check_post(&self, body: &Value) -> Result<(), Invalid> {
        let text = |value: &Value| value.as_str().map(String::from);
        let created_at = text(&body["import"]["created_at"]).and_then(|time| time.parse().ok());
        let new = NewTweet {
            text: text(&body["text"]),
            media: serde_json::from_value(body["media"]["items"].clone()).ok(),
            uploads: serde_json::from_value(body["media"]["media_ids"].clone()).unwrap_or_default(),
            external_id: text(&body["external_id"]),
            custom: body.get("custom").and_then(|it| to_raw_value(it).ok()),
            category: text(&body["category"]),
            import: Some(Import { key: None, created_at, lang: text(&body["import"]["lang"]) }),
            ..NewTweet::default()
        };
        new.validate(&self.settings, Timestamp::now())
    }
}

impl Seen {
    fn publish(&mut self, author: &str) {
        self.totals.posts += 1;
        self.totals.followers_reached += self.followers.get(&id_of(&[author])).copied().unwrap_or(0);
    }

    fn show(&mut self, kind: &'static str, subject: &str, body: &Value) {
        let shown = self.examples.entry(kind).or_default();
        if shown.len() < EXAMPLES {
            shown.push(format!("{kind} of {subject:?}: {body}"));
        }
    }
}
