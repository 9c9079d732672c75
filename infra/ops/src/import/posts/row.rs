use std::path::PathBuf;

use aws_lc_rs::digest::{SHA256, digest};
use jiff::Timestamp;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::import::json::{self, optional_text};
use crate::import::keys::Shape;
use crate::import::name::PostName;
use crate::import::subject::{Subject, optional_subject};

const LONGEST_ID: usize = 255;

/// A line of the file.
#[derive(Clone, Deserialize)]
pub struct Row {
    pub author: Subject,
    pub text: Option<String>,
    #[serde(default, deserialize_with = "optional_time")]
    pub created_at: Option<Timestamp>,
    #[serde(default, deserialize_with = "optional_text")]
    pub lang: Option<String>,
    #[serde(default, deserialize_with = "optional_text")]
    pub external_id: Option<String>,
    #[serde(default, deserialize_with = "optional_text")]
    pub in_reply_to: Option<String>,
    #[serde(default, deserialize_with = "optional_subject")]
    pub in_reply_to_author: Option<Subject>,
    /// With a text of its own, it is a quote.
    #[serde(default, deserialize_with = "optional_text")]
    pub retweet_of: Option<String>,
    #[serde(default, deserialize_with = "optional_subject")]
    pub retweet_of_author: Option<Subject>,
    #[serde(default, deserialize_with = "optional_text")]
    pub category: Option<String>,
    /// Only an archive has any. No file can name a path to be read.
    #[serde(skip)]
    pub attachments: Vec<Attachment>,
    #[serde(default, deserialize_with = "optional_media")]
    pub media: Option<Value>,
    pub custom: Option<Box<RawValue>>,
    /// Its external id.
    #[serde(default, deserialize_with = "optional_text")]
    pub community: Option<String>,
    #[serde(default)]
    pub shape: Shape,
}

/// A file to upload.
#[derive(Clone)]
pub struct Attachment {
    pub path: PathBuf,
    pub alt_text: Option<String>,
    pub is_sensitive: bool,
}

impl Row {
    pub fn by(author: Subject, external_id: String, created_at: Timestamp, text: String) -> Self {
        Self {
            author,
            text: Some(text),
            created_at: Some(created_at),
            lang: None,
            external_id: Some(external_id),
            in_reply_to: None,
            in_reply_to_author: None,
            retweet_of: None,
            retweet_of_author: None,
            category: None,
            attachments: Vec::new(),
            media: None,
            custom: None,
            community: None,
            shape: Shape::default(),
        }
    }

    pub fn checked(self) -> Result<Self, String> {
        if self.text.is_none() && self.media.is_none() && self.retweet_of.is_none() && self.category.is_none()
        {
            Err("missing field `text`".into())
        } else if self.in_reply_to.is_some() && self.retweet_of.is_some() {
            Err("it has both `in_reply_to` and `retweet_of`".into())
        } else if let Some((key, ..)) = self.link().filter(|(_, id, _)| id.len() > LONGEST_ID) {
            Err(format!("{key}: an external id has at most {LONGEST_ID} bytes"))
        } else {
            Ok(self)
        }
    }

    /// The key that names the post which this one answers or retweets, its external id, and its author if that is given.
    pub fn link(&self) -> Option<(&'static str, &String, Option<&Subject>)> {
        let answered =
            self.in_reply_to.as_ref().map(|id| ("in_reply_to", id, self.in_reply_to_author.as_ref()));
        answered.or(self.retweet_of.as_ref().map(|id| ("retweet_of", id, self.retweet_of_author.as_ref())))
    }

    pub fn is_retweet(&self) -> bool {
        self.retweet_of.is_some()
            && self.media.is_none()
            && self.text.as_deref().is_none_or(flockline_text::is_blank)
    }

    #[cfg(test)]
    pub fn parse(line: &str) -> Result<Self, String> {
        json::parse(line).and_then(Self::checked)
    }

    pub fn name(&self) -> Option<PostName> {
        Some(PostName { author: self.author.clone(), external_id: self.external_id.clone()? })
    }

    /// Depends on what the post says, not on how its line is spelled. Servers keep it, so it must never change.
    pub fn fingerprint(&self) -> u128 {
        let time = self.created_at.map(Timestamp::as_millisecond);
        let custom = self.custom.as_ref().and_then(|custom| serde_json::from_str::<Value>(custom.get()).ok());
        let mut content = json!([self.author, self.text, time, self.in_reply_to, self.media, custom]);
        if let Some(original) = &self.retweet_of {
            content = json!([content, original]);
        }
        content.sort_all_objects();
        let hash = digest(&SHA256, content.to_string().as_bytes());
        hash.as_ref().iter().take(16).fold(0, |bits, &byte| bits << 8 | u128::from(byte))
    }
}

pub fn optional_time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Timestamp>, D::Error> {
    json::optional(deserializer, |text| {
        text.parse().map_err(|_| format!("`{text}` is not an RFC 3339 time, such as 2021-09-22T16:37:29Z"))
    })
}

fn optional_media<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    let media = match Value::deserialize(deserializer)? {
        Value::Array(items) => json!({ "items": items }),
        media => media,
    };
    Ok(Some(media).filter(|media| !media.is_null() && media["items"] != json!([])))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn media_may_be_a_bare_list_and_stand_in_for_text() {
        let media = [r#"[{"url": "u"}]"#, r#"{"items": [{"url": "u"}]}"#]
            .map(|media| Row::parse(&format!(r#"{{"author": "ada", "media": {media}}}"#)).unwrap().media);
        assert!(media.iter().all_equal());
        assert_eq!(Row::parse(r#"{"author": "ada", "media": []}"#).err().unwrap(), "missing field `text`");
    }

    #[test]
    fn a_time_without_an_offset_is_not_guessed_at() {
        let line = r#"{"author": "ada", "text": "hi", "created_at": "2020-01-01 09:00:00"}"#;
        assert!(Row::parse(line).err().unwrap().starts_with("created_at: `2020-01-01 09:00:00` is not"));
    }
}
