//! `--mend` fits a record that would be refused. It keeps the original in `custom` where there is room, and always in its log.

pub mod fit;
mod log;

use std::collections::{HashMap, HashSet};

use flockline_engine::check;
use flockline_model::{Settings, check_category, is_valid_username};
use flockline_text::{canonical_language, validate};
use itertools::Itertools;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

pub use self::log::MendLog;
use super::keys::with_key;
use super::new_account::NewAccount;
use super::posts::Row;
use super::subject::Subject;

#[derive(Serialize)]
pub struct Change {
    key: &'static str,
    from: Value,
    to: Value,
    /// Whether `custom` has the original, under `original_` and the key.
    kept: bool,
}

pub struct Mender {
    settings: Settings,
    /// The usernames that several accounts of the file have, or would have when mended. In lower case.
    contested: HashSet<String>,
    /// What each account is called here, by its name in the file, in lower case. Only those that differ.
    renamed: Mutex<HashMap<String, String>>,
}

/// The changes to one record.
struct Mending<'a> {
    custom: &'a mut Option<Box<RawValue>>,
    room: usize,
    changes: Vec<Change>,
}

impl Mending<'_> {
    /// `fitted` gives the value as it is, if that is fine.
    fn fit<T: PartialEq + Serialize>(
        &mut self,
        key: &'static str,
        value: &mut Option<T>,
        fitted: impl FnOnce(&T) -> Option<T>,
    ) {
        let Some(old) = value.take() else { return };
        *value = fitted(&old);
        if value.as_ref() != Some(&old) {
            let [from, to] =
                [Some(&old), value.as_ref()].map(|it| serde_json::to_value(it).unwrap_or_default());
            let with_original = with_key(self.custom.as_deref(), &format!("original_{key}"), &from)
                .filter(|it| it.get().len() <= self.room && !is_email_address(key, &from));
            self.changes.push(Change { key, from, to, kept: with_original.is_some() });
            *self.custom = with_original.or(self.custom.take());
        }
    }
}

/// Anyone who sees an account can read its `custom`.
fn is_email_address(key: &str, value: &Value) -> bool {
    key == "username" && value.as_str().is_some_and(|name| name.trim().trim_start_matches('@').contains('@'))
}

impl Mender {
    pub fn new(settings: Settings, accounts: impl Iterator<Item = NewAccount>) -> Self {
        let names =
            accounts.filter_map(|account| Some(fit::username(&account.username?).to_ascii_lowercase()));
        Self { settings, contested: names.duplicates().collect(), renamed: Mutex::default() }
    }

    /// `given` is what the stack calls the account. A valid name that several want stays with the first.
    pub fn note_username(&self, account: &NewAccount, given: Option<&str>) {
        if let Some((old, new)) =
            account.original_username.as_ref().zip(given.or(account.username.as_deref()))
            && !old.eq_ignore_ascii_case(new)
            && !(is_valid_username(old) && self.contested.contains(&old.to_lowercase()))
        {
            self.renamed.lock().insert(old.to_lowercase(), new.into());
        }
    }

    fn username(&self, name: &str, subject: &Subject) -> String {
        let fitted = fit::username(name);
        let is_contested = fitted.is_empty() || self.contested.contains(&fitted.to_ascii_lowercase());
        if !is_valid_username(name) && is_contested { fit::distinct(&fitted, subject) } else { fitted }
    }

    fn begin<'a>(&self, custom: &'a mut Option<Box<RawValue>>) -> Mending<'a> {
        Mending { custom, room: self.settings.max_custom_bytes, changes: Vec::new() }
    }

    pub fn account(&self, account: &mut NewAccount) -> Vec<Change> {
        account.original_username.clone_from(&account.username);
        let mut mending = self.begin(&mut account.custom);
        mending.fit("username", &mut account.username, |name| Some(self.username(name, &account.subject)));
        mending.fit("name", &mut account.name, |name| Some(fit::name(name)));
        mending.fit("description", &mut account.description, |text| Some(fit::description(text)));
        mending.fit("profile_image_url", &mut account.profile_image_url, |url| {
            check::web_url("", url).ok().map(|()| url.clone())
        });
        mending.changes
    }

    /// For an account whose username has turned out to be taken.
    pub fn rename(&self, account: &mut NewAccount) -> Vec<Change> {
        let mut mending = self.begin(&mut account.custom);
        mending.fit("username", &mut account.username, |name| Some(fit::distinct(name, &account.subject)));
        mending.changes
    }

    pub fn post(&self, row: &mut Row) -> Vec<Change> {
        let mut mending = self.begin(&mut row.custom);
        mending.fit("text", &mut row.text, |text| {
            Some(fit::text(&fit::mentions(text, &self.renamed.lock()), |it| {
                validate(it, self.settings.max_tweet_length).is_ok()
            }))
        });
        mending.fit("category", &mut row.category, |name| {
            Some(fit::category(name)).filter(|it| check_category(it).is_ok())
        });
        mending.fit("lang", &mut row.lang, |code| canonical_language(code).map(|_| code.clone()));
        mending.fit("media", &mut row.media, |media| {
            let mut media = media.clone();
            if let Some(Value::Array(items)) = media.get_mut("items") {
                items.retain(|item| item["url"].as_str().is_some_and(|url| check::web_url("", url).is_ok()));
                items.truncate(self.settings.max_media);
            }
            Some(media)
        });
        mending.changes
    }

    /// For a reply whose parent is nowhere.
    pub fn orphan(&self, row: &mut Row) -> Vec<Change> {
        let mut mending = self.begin(&mut row.custom);
        mending.fit("in_reply_to", &mut row.in_reply_to, |_| None);
        mending.changes
    }
}
