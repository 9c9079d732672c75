use flockline_model::{Entity, EntityKind, UserId};
use serde::Serialize;
use utoipa::ToSchema;

use super::Id;
use super::shorten::shortened;

const DISPLAY_URL_LENGTH: usize = 30;

/// Offsets are code points into `text`, with `end` exclusive.
#[derive(Clone, Default, Serialize, ToSchema)]
pub(super) struct Entities {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hashtags: Vec<Tag>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cashtags: Vec<Tag>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    mentions: Vec<Mention>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    urls: Vec<Link>,
}

#[derive(Clone, Serialize, ToSchema)]
struct Tag {
    start: usize,
    end: usize,
    tag: String,
}

#[derive(Clone, Serialize, ToSchema)]
struct Mention {
    start: usize,
    end: usize,
    username: String,
    /// Absent if no account had the name when the tweet was posted.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Id>)]
    id: Option<UserId>,
}

#[derive(Clone, Serialize, ToSchema)]
struct Link {
    start: usize,
    end: usize,
    url: String,
    expanded_url: String,
    display_url: String,
}

impl Entities {
    pub fn new(text: &str, spans: &[Entity]) -> Option<Self> {
        let mut entities = Self::default();
        for span in spans {
            let (Entity { start, end, user, .. }, value) = (*span, span.value(text));
            match span.kind {
                EntityKind::Hashtag => entities.hashtags.push(Tag { start, end, tag: value }),
                EntityKind::Cashtag => entities.cashtags.push(Tag { start, end, tag: value }),
                EntityKind::Mention => {
                    entities.mentions.push(Mention { start, end, username: value, id: user })
                }
                EntityKind::Url => entities.urls.push(Link::new(start, end, value)),
            }
        }
        (!spans.is_empty()).then_some(entities)
    }
}

impl Link {
    fn new(start: usize, end: usize, url: String) -> Self {
        let after_scheme =
            url.split_once("://").filter(|(scheme, _)| !scheme.contains('.')).map(|(_, rest)| rest);
        let expanded_url = if after_scheme.is_some() { url.clone() } else { format!("https://{url}") };
        let bare = after_scheme.unwrap_or(&url);
        let display_url = shortened(bare.strip_prefix("www.").unwrap_or(bare), DISPLAY_URL_LENGTH);
        Self { start, end, url, expanded_url, display_url }
    }
}
