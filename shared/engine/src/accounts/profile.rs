use std::str::FromStr;

use flockline_model::{Profile, Settings, is_valid_username};
use serde_json::value::RawValue;

use crate::refusal::UsernameRule;
use crate::uploads::Fault;
use crate::{Invalid, check};

pub const LONGEST_NAME: usize = 50;
pub const LONGEST_DESCRIPTION: usize = 160;

pub struct Username(pub(super) String);

impl FromStr for Username {
    type Err = UsernameRule;

    fn from_str(name: &str) -> Result<Self, UsernameRule> {
        is_valid_username(name).then(|| Self(name.into())).ok_or(UsernameRule)
    }
}

/// A field that is `None` stays as it is.
#[derive(Default)]
pub struct ProfileChanges {
    pub username: Option<String>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub profile_image_url: Option<String>,
    /// An upload's id, or empty for none. It and the URL replace one another.
    pub picture: Option<String>,
    pub custom: Option<Box<RawValue>>,
    /// A tweet's id, or empty for none.
    pub pinned: Option<String>,
    /// Unlocking accepts those who are waiting.
    pub protected: Option<bool>,
}

impl ProfileChanges {
    /// Whether a new account could have these, as far as can be told without reading anything.
    pub fn validate(&self, settings: &Settings) -> Result<(), Invalid> {
        self.applied_to(Profile { username: "user".into(), ..Profile::default() }, settings).map(drop)
    }

    pub(super) fn applied_to(&self, old: Profile, settings: &Settings) -> Result<Profile, Invalid> {
        let username = self.username.clone().unwrap_or(old.username);
        let name = self.name.clone().unwrap_or(old.name);
        let protected = self.protected.unwrap_or(old.protected);
        let picture = match self.picture.as_deref() {
            Some("") => None,
            Some(id) => Some(id.parse().map_err(|_| Fault::PictureId)?),
            // A form may send back the picture's own signed URL.
            None => old.picture.filter(|id| {
                self.profile_image_url.as_ref().is_none_or(|url| url.contains(&format!("/{id}")))
            }),
        };
        let profile = Profile {
            protected,
            times_locked: old.times_locked + u32::from(protected && !old.protected),
            name: if flockline_text::is_blank(&name) { username.clone() } else { name },
            username,
            description: self.description.clone().unwrap_or(old.description),
            profile_image_url: if picture.is_some() {
                String::new()
            } else {
                self.profile_image_url.clone().unwrap_or(old.profile_image_url)
            },
            picture,
            custom: match &self.custom {
                Some(custom) => check::new_custom(custom, settings.max_custom_bytes)?.unwrap_or_default(),
                None => old.custom,
            },
            pinned: match self.pinned.as_deref() {
                Some("") => None,
                Some(id) => Some(id.parse().map_err(|_| Invalid::Pin)?),
                None => old.pinned,
            },
        };
        Username::from_str(&profile.username)?;
        if profile.name.contains(char::is_control) {
            return Err(Invalid::NameNotOneLine);
        }
        check::length("`name`", &profile.name, LONGEST_NAME)?;
        check::length("`description`", &profile.description, LONGEST_DESCRIPTION)?;
        if !profile.profile_image_url.is_empty() {
            check::web_url("`profile_image_url`", &profile.profile_image_url)?;
        }
        Ok(profile)
    }
}
