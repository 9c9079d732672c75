use flockline_api::{Problem, Result, check};
use flockline_model::{Profile, is_valid_username};
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

const LONGEST_NAME: usize = 50;
const LONGEST_DESCRIPTION: usize = 160;

pub const USERNAME_RULE: &str = "a username is 1 to 15 letters, digits or underscores";

/// A field that is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProfileChanges {
    /// Unique in any letter case.
    #[schema(pattern = "^[A-Za-z0-9_]{1,15}$")]
    pub username: Option<String>,
    /// The username, if empty.
    #[schema(max_length = 50)]
    name: Option<String>,
    #[schema(max_length = 160)]
    description: Option<String>,
    profile_image_url: Option<String>,
    /// The app's own object, up to 2 KB.
    #[schema(value_type = Option<Object>)]
    custom: Option<Box<RawValue>>,
}

impl ProfileChanges {
    pub fn applied_to(&self, old: Profile) -> Result<Profile> {
        let username = self.username.clone().unwrap_or(old.username);
        let name = self.name.clone().unwrap_or(old.name);
        let profile = Profile {
            name: if flockline_text::is_blank(&name) { username.clone() } else { name },
            username,
            description: self.description.clone().unwrap_or(old.description),
            profile_image_url: self.profile_image_url.clone().unwrap_or(old.profile_image_url),
            custom: self.custom.as_deref().map_or(Ok(old.custom), check::custom)?,
        };
        if !is_valid_username(&profile.username) {
            return Err(Problem::invalid(format!("`username` is not valid: {USERNAME_RULE}.")));
        }
        if profile.name.contains(char::is_control) {
            return Err(Problem::invalid("`name` must be one line, without control characters."));
        }
        check::length("`name`", &profile.name, LONGEST_NAME)?;
        check::length("`description`", &profile.description, LONGEST_DESCRIPTION)?;
        if !profile.profile_image_url.is_empty() {
            check::web_url("`profile_image_url`", &profile.profile_image_url)?;
        }
        Ok(profile)
    }
}

pub fn username_taken(username: &str) -> Problem {
    Problem::conflict(format!("The username {username} is taken."))
}
