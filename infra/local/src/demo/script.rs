//! What `community.yaml` holds.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Script {
    /// Columns that the page opens with.
    pub searches: Vec<String>,
    pub members: Vec<Member>,
    pub lists: Vec<Group>,
    pub communities: Vec<Group>,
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
    #[serde(default, skip_serializing)]
    pub hashtags: Vec<String>,
}

/// A list or a community. It serializes as the body that creates it.
#[derive(Deserialize, Serialize)]
pub struct Group {
    /// Its owner, or its admin.
    #[serde(skip_serializing)]
    pub by: String,
    #[serde(skip_serializing)]
    pub members: Vec<String>,
    #[serde(flatten)]
    pub settings: Map<String, Value>,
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
    /// Its external id.
    pub community: Option<String>,
    /// What its author then edits the text to.
    pub corrected: Option<String>,
    pub pinned: bool,
    pub photo: Option<Photo>,
    /// Each option, with those who vote for it.
    pub poll: Vec<(String, Vec<String>)>,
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
    pub file: PhotoFile,
    pub alt_text: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PhotoFile {
    Harbour,
    Saturn,
}

impl PhotoFile {
    pub fn bytes(self) -> &'static [u8] {
        match self {
            Self::Harbour => include_bytes!("harbour.png"),
            Self::Saturn => include_bytes!("saturn.png"),
        }
    }
}

impl Script {
    pub fn load() -> anyhow::Result<Self> {
        Ok(serde_norway::from_str(include_str!("community.yaml"))?)
    }
}
