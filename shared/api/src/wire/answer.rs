use std::fmt::Display;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use flockline_engine::Refusal;
use flockline_engine::read::{Link, Name, Unavailable};
use flockline_model::TweetId;
use flockline_model::visibility::Reason;
use serde::Serialize;
use serde_with::skip_serializing_none;
use utoipa::ToSchema;

use super::{Id, MediaJson, PollJson, TweetJson, UserJson};
use crate::Problem;

/// Lambda's 6 MiB, less room for the headers.
const LARGEST_BODY: usize = 6 * 1024 * 1024 - 4096;

#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
pub struct Answer<T> {
    /// Absent when there is nothing.
    pub data: Option<T>,
    pub includes: Option<Includes>,
    /// What was asked for and cannot be shown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Missing>,
    pub meta: Option<Meta>,
}

#[derive(Default, Serialize, ToSchema)]
pub struct Includes {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub users: Vec<UserJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tweets: Vec<TweetJson>,
    /// The same as `tweets`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub posts: Vec<TweetJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub media: Vec<MediaJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub polls: Vec<PollJson>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, ToSchema)]
pub struct Meta {
    pub result_count: usize,
    #[schema(value_type = Option<Id>)]
    pub newest_id: Option<TweetId>,
    #[schema(value_type = Option<Id>)]
    pub oldest_id: Option<TweetId>,
    /// Present while more may exist, even after a short or empty page.
    pub next_token: Option<String>,
    /// In home, a list or a community: send it back as `sync_token` to get what has been delivered since.
    pub sync_token: Option<String>,
    /// Some of what was delivered since the `sync_token` is no longer cached. Page home from the top.
    pub gap: Option<bool>,
    /// The page is full and more has been delivered. Poll again at once.
    pub more: Option<bool>,
    /// Notifications only: how many of the newest 100 are unread.
    pub unread_count: Option<usize>,
    /// On a thread's first page: the tweets above it, root first.
    #[schema(value_type = Option<Vec<Id>>)]
    pub ancestor_ids: Option<Vec<TweetId>>,
    /// Those stop short of the root. The thread of the first has the ones above it.
    pub more_ancestors: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct Missing {
    value: Box<str>,
    resource_id: Box<str>,
    resource_type: &'static str,
    parameter: &'static str,
    title: &'static str,
    detail: String,
    r#type: &'static str,
    /// For programs: `not_found`, `deleted`, `author_suspended`, `tweet_withheld`, `author_withheld`, `blocking`,
    /// `blocked_by`, `protected` or `members_only`.
    #[schema(value_type = String)]
    reason: Reason,
    /// For what is protected or members-only: `data` or `includes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    section: Option<&'static str>,
}

impl<T> Answer<T> {
    pub fn of(data: T) -> Self {
        Self { data: Some(data), includes: None, errors: Vec::new(), meta: None }
    }

    pub fn missing(missing: Missing) -> Self {
        Self { data: None, includes: None, errors: vec![missing], meta: None }
    }
}

impl<T> Answer<Vec<T>> {
    pub fn list(items: Vec<T>) -> Self {
        Self { data: (!items.is_empty()).then_some(items), includes: None, errors: Vec::new(), meta: None }
    }

    /// The answer to a lookup of one.
    pub fn single(self) -> Answer<T> {
        let Self { data, includes, errors, meta } = self;
        Answer { data: data.and_then(|mut items| items.pop()), includes, errors, meta }
    }

    pub fn paged(self, next_token: Option<String>) -> Self {
        let result_count = self.data.as_ref().map_or(0, Vec::len);
        self.with_meta(|meta| Meta { result_count, next_token, ..meta })
    }

    pub(crate) fn with_meta(self, change: impl FnOnce(Meta) -> Meta) -> Self {
        Self { meta: Some(change(self.meta.unwrap_or_default())), ..self }
    }
}

impl Includes {
    pub(crate) fn is_empty(&self) -> bool {
        self.users.is_empty() && self.tweets.is_empty() && self.media.is_empty() && self.polls.is_empty()
    }
}

impl<T: Serialize> IntoResponse for Answer<T> {
    fn into_response(self) -> Response {
        match serde_json::to_vec(&self) {
            Ok(body) if fits_lambda(&body) => {
                ([(header::CONTENT_TYPE, "application/json")], body).into_response()
            }
            Ok(_) => Problem::from(Refusal::OverBudget).into_response(),
            Err(error) => Problem::from(flockline_store::Error::from(error)).into_response(),
        }
    }
}

/// A page has been cut to fit. A lookup cannot be, and Lambda would refuse it without saying why.
fn fits_lambda(body: &[u8]) -> bool {
    // It goes inside a JSON string, where these two take twice the room.
    let escapes = || body.iter().filter(|byte| matches!(byte, b'"' | b'\\')).count();
    2 * body.len() <= LARGEST_BODY || body.len() + escapes() <= LARGEST_BODY
}

impl Missing {
    /// `asked_by` is the parameter that named it, unless an expansion led to it.
    pub(crate) fn unavailable(
        Unavailable { name, link, reason }: &Unavailable,
        asked_by: &'static str,
    ) -> Self {
        let parameter = link.map_or(asked_by, |link| match link {
            Link::Author => "author_id",
            Link::AnsweredAccount => "in_reply_to_user_id",
            Link::MentionedAccount => "entities.mentions.username",
            Link::Reference => "referenced_tweets.id",
            Link::ReferenceAuthor => "referenced_tweets.id.author_id",
            Link::Ancestor => "ancestor_ids",
            Link::Pin => "pinned_tweet_id",
        });
        let missing = match name {
            Name::Tweet(_) => Self::tweet(parameter, name, *reason),
            Name::ExternalId(_) => Self::tweet("external_id", name, *reason),
            Name::List(_) => Self::new("list", parameter, name.to_string(), *reason),
            Name::Community(_) => Self::new("community", parameter, name.to_string(), *reason),
            Name::NamedCommunity(_) => Self::new("community", "external_id", name.to_string(), *reason),
            Name::Account(_) | Name::Username(_) | Name::Subject(_) => Self::user(parameter, name, *reason),
        };
        Self { section: missing.section.map(|own| link.map_or(own, |_| "includes")), ..missing }
    }

    pub fn tweet(parameter: &'static str, value: impl Display, reason: Reason) -> Self {
        Self::new("tweet", parameter, value.to_string(), reason)
    }

    pub fn user(parameter: &'static str, value: impl Display, reason: Reason) -> Self {
        Self::new("user", parameter, value.to_string(), reason)
    }

    fn new(resource_type: &'static str, parameter: &'static str, value: String, reason: Reason) -> Self {
        let (title, r#type, detail) = match reason {
            Reason::NotFound | Reason::Deleted => (
                "Not Found Error",
                "https://api.x.com/2/problems/resource-not-found",
                format!("Could not find {resource_type} with {parameter}: [{value}]."),
            ),
            Reason::Protected | Reason::MembersOnly => (
                "Authorization Error",
                "https://api.x.com/2/problems/not-authorized-for-resource",
                format!(
                    "Sorry, you are not authorized to see the {resource_type} with {parameter}: [{value}]."
                ),
            ),
            reason => (
                "Forbidden",
                "https://api.x.com/2/problems/resource-unavailable",
                format!("The {resource_type} with {parameter} [{value}] is not available: {reason}."),
            ),
        };
        Self {
            resource_id: value.as_str().into(),
            value: value.into(),
            resource_type,
            parameter,
            title,
            detail,
            r#type,
            reason,
            section: matches!(reason, Reason::Protected | Reason::MembersOnly).then_some("data"),
        }
    }
}
