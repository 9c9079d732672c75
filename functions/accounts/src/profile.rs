use flockline_engine::accounts;
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

/// A field that is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProfileChanges {
    /// Unique in any letter case.
    #[schema(pattern = "^[A-Za-z0-9_]{1,15}$")]
    username: Option<String>,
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

impl From<ProfileChanges> for accounts::ProfileChanges {
    fn from(
        ProfileChanges { username, name, description, profile_image_url, custom }: ProfileChanges,
    ) -> Self {
        Self { username, name, description, profile_image_url, custom }
    }
}
