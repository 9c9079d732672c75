//! What is said, and its form on each channel.

use flockline_api::NotificationJson;
use flockline_model::contacts::Platform;
use flockline_model::{Facts, Notification, NotificationKind};
use flockline_store::notifications::contacts::CODE_LIFETIME;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::shorten::{fits_one_sms, shorten};

/// APNs and FCM take 4 KB, and JSON can turn one byte into six.
const LONGEST_PUSH_TEXT: usize = 560;
const LONGEST_TITLE: usize = 120;
const LARGEST_PAYLOAD: usize = 4096;

pub struct Message {
    /// Goes into headers, so it is one short line.
    headline: String,
    text: String,
    /// For a mobile push.
    custom: Option<String>,
}

pub struct Email {
    pub title: String,
    pub body: String,
    pub headers: Vec<(&'static str, String)>,
}

impl Message {
    pub fn about(notification: &Notification, facts: &Facts) -> Self {
        let actor = facts.account(notification.actor).map_or("", |actor| &actor.profile.username);
        let text = notification
            .tweet
            .and_then(|id| facts.tweet(id))
            .map(|tweet| tweet.text.clone())
            .unwrap_or_default();
        let deed = match notification.kind {
            NotificationKind::Mention => "mentioned you",
            NotificationKind::Reply => "replied to you",
            NotificationKind::Quote => "quoted your tweet",
            NotificationKind::Retweet => "retweeted your tweet",
            NotificationKind::Like => "liked your tweet",
            NotificationKind::Follow => "followed you",
            NotificationKind::FollowRequest => "asked to follow you",
            NotificationKind::FollowAccepted => "accepted your request to follow",
            NotificationKind::Tweet => "tweeted",
            NotificationKind::PollEnded => {
                return Self { headline: "A poll has ended".into(), text, custom: None };
            }
            NotificationKind::App => return Self::from_the_app(String::new()),
        };
        Self { headline: format!("@{actor} {deed}"), text, custom: None }
    }

    /// It says what the object has under `title` and `body`.
    pub fn from_the_app(custom: String) -> Self {
        let object: Value = serde_json::from_str(&custom).unwrap_or_default();
        let [title, body] = ["title", "body"].map(|key| object[key].as_str().unwrap_or_default());
        let title =
            title.split(|c: char| c.is_whitespace() || c.is_control()).filter(|it| !it.is_empty()).join(" ");
        // A mail reader would decode what follows this.
        let title = shorten(&title.replace("=?", "= ?"), |title| title.len() <= LONGEST_TITLE);
        let headline = if title.is_empty() { "You have a notification".into() } else { title };
        Self { headline, text: body.into(), custom: Some(custom) }
    }

    /// It names no one, since whoever gets it may not have asked for it.
    pub fn code(code: &str) -> Self {
        let minutes = CODE_LIFETIME.as_mins();
        let text = format!("{code}. It is good for {minutes} minutes. If you did not ask for it, ignore it.");
        Self { headline: "Your confirmation code".into(), text, custom: None }
    }

    /// Plain text, so that nothing in a tweet can pass for markup.
    pub fn email(&self, unsubscribe: Option<&str>) -> Email {
        let (mut body, mut headers) = (self.joined(":\n\n"), Vec::new());
        if let Some(link) = unsubscribe {
            body += &format!("\n\n-- \nTo stop these emails: {link}");
            headers.push(("List-Unsubscribe", format!("<{link}>")));
            headers.push(("List-Unsubscribe-Post", "List-Unsubscribe=One-Click".into()));
        }
        Email { title: self.headline.clone(), body, headers }
    }

    pub fn sms(&self) -> String {
        shorten(&self.joined(": "), fits_one_sms)
    }

    /// SNS takes each payload as a string of JSON inside JSON, and silently ignores one that is an object.
    pub fn push(&self, platform: Platform, notification: &Notification) -> String {
        let body = shorten(&self.text, |text| text.len() <= LONGEST_PUSH_TEXT);
        let alert = json!({"title": self.headline, "body": body});
        let payload = |custom| {
            let entry = json!(NotificationJson::new(notification, true).with_custom(custom));
            match platform {
                Platform::Apns => json!({"aps": {"alert": alert}, "flockline": entry}).to_string(),
                Platform::Fcm => {
                    // FCM's data holds only strings.
                    let message = json!({"notification": alert, "data": {"flockline": entry.to_string()}});
                    json!({"fcmV1Message": {"message": message}}).to_string()
                }
            }
        };
        let whole = Some(payload(self.custom.as_deref())).filter(|whole| whole.len() <= LARGEST_PAYLOAD);
        let payload = whole.unwrap_or_else(|| payload(None));
        let payloads = match platform {
            Platform::Apns => json!({"default": self.headline, "APNS": payload, "APNS_SANDBOX": payload}),
            Platform::Fcm => json!({"default": self.headline, "GCM": payload}),
        };
        payloads.to_string()
    }

    fn joined(&self, separator: &str) -> String {
        let Self { headline, text, .. } = self;
        if text.is_empty() { format!("{headline}.") } else { format!("{headline}{separator}{text}") }
    }
}
