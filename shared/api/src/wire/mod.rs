//! The JSON of the X API v2. Where X renamed "tweet" to "post", both keys are sent, so that clients of either
//! age find theirs. What is absent is left out: some clients crash on `null`.

mod answer;
mod attachments;
mod community;
mod discovery;
mod entities;
mod list;
mod moderation;
mod notification;
mod ranking;
mod shorten;
mod tweet;
mod user;

pub use answer::{Answer, Includes, Meta, Missing};
pub use attachments::{MediaJson, PollJson, upload_key};
pub use community::{CommunityJson, MemberJson};
pub use discovery::DiscoveryJson;
use jiff::Timestamp;
pub use list::ListJson;
pub use moderation::{CaseJson, LogEntryJson};
pub use notification::{GroupJson, NotificationJson};
pub use ranking::RankedTweetJson;
use serde::Serialize;
use serde_json::value::RawValue;
pub use tweet::TweetJson;
pub use user::UserJson;
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use crate::describe;

/// Stands for a tweet's or a user's id in the OpenAPI document.
pub struct Id;

impl PartialSchema for Id {
    fn schema() -> RefOr<Schema> {
        describe::text().pattern(Some("^[0-9]{1,19}$")).into()
    }
}

impl ToSchema for Id {}

#[derive(Clone, Serialize, ToSchema)]
struct Withheld {
    copyright: bool,
    country_codes: Vec<String>,
}

impl Withheld {
    fn new(countries: &[String]) -> Option<Self> {
        (!countries.is_empty()).then(|| Self { copyright: false, country_codes: countries.to_vec() })
    }
}

/// With exactly three decimals, which clients' parsers count on.
pub fn wire_time(time: Timestamp) -> String {
    format!("{time:.3}")
}

fn raw_json(json: &str) -> Option<Box<RawValue>> {
    RawValue::from_string(json.to_owned()).ok()
}
