//! What `community.yaml` holds.

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Script {
    /// Columns that the page opens with.
    pub searches: Vec<String>,
    pub members: Vec<Member>,
    pub history: Vec<Scene>,
    pub live: Vec<Scene>,
}

/// Its subject is its username. It serializes as the body that creates its account.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    pub username: String,
    name: String,
    description: String,
    #[serde(skip_serializing)]
    pub follows: Vec<String>,
    #[serde(default, skip_serializing)]
    pub celebrity: bool,
    /// It is locked once those who follow it do, and these then ask to.
    #[serde(default, skip_serializing)]
    pub protected_from: Option<Vec<String>>,
}

/// A tweet, and what others make of it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// What later scenes call it.
    pub key: String,
    pub by: String,
    pub text: String,
    pub category: Option<String>,
    /// What its author then edits the text to.
    pub corrected: Option<String>,
    pub pinned: bool,
    pub photo: Option<Photo>,
    pub reply_to: Option<String>,
    pub quotes: Option<String>,
    pub minutes_ago: Option<i64>,
    pub lang: Option<String>,
    pub liked_by: Vec<String>,
    pub retweeted_by: Vec<String>,
    pub withheld_in: Vec<String>,
    /// As spam.
    pub reported_by: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Photo {
    /// In `infra/web/demo`.
    pub file: String,
    pub alt_text: String,
}

impl Script {
    pub fn load() -> anyhow::Result<Self> {
        Ok(serde_norway::from_str(include_str!("community.yaml"))?)
    }
}
