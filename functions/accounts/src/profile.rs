use flockline_engine::accounts;
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

/// A field that is left out or `null` stays as it is. `""` or `{}` clears any but the username.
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
    /// One of the account's uploads, in place of a URL.
    #[schema(pattern = "^[0-9]{0,19}$")]
    profile_image_media_id: Option<String>,
    /// The app's own object, up to `MaxCustomBytes`.
    #[schema(value_type = Option<Object>)]
    custom: Option<Box<RawValue>>,
    /// One of the account's own tweets.
    #[schema(pattern = "^[0-9]{0,19}$")]
    pinned_tweet_id: Option<String>,
    /// Only approved followers see a protected account's tweets. Turning it off accepts those who are waiting.
    protected: Option<bool>,
}

impl From<ProfileChanges> for accounts::ProfileChanges {
    fn from(
        ProfileChanges {
            username,
            name,
            description,
            profile_image_url,
            profile_image_media_id,
            custom,
            pinned_tweet_id,
            protected,
        }: ProfileChanges,
    ) -> Self {
        Self {
            username,
            name,
            description,
            profile_image_url,
            picture: profile_image_media_id,
            custom,
            pinned: pinned_tweet_id,
            protected,
        }
    }
}
