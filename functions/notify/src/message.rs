//! What is said, and its form on each channel.

use flockline_api::NotificationJson;
use flockline_model::contacts::Platform;
use flockline_model::{Facts, Notification, NotificationKind};
use flockline_store::notifications::contacts::CODE_LIFETIME;
use serde_json::json;

use crate::shorten::{fits_one_sms, shorten};

/// APNs and FCM take 4 KB, and JSON can turn one byte into six.
const LONGEST_PUSH_TEXT: usize = 560;

pub struct Message {
    /// Goes into headers. All that a user chooses of it is a username: letters, digits and `_`.
    headline: String,
    text: String,
}

pub struct Email {
    pub title: String,
    pub body: String,
    pub headers: Vec<(&'static str, String)>,
}

impl Message {
    pub fn about(notification: &Notification, facts: &Facts) -> Self {
        let actor = facts.account(notification.actor).map_or("", |actor| &actor.profile.username);
        let deed = match notification.kind {
            NotificationKind::Mention => "mentioned you",
            NotificationKind::Reply => "replied to you",
            NotificationKind::Quote => "quoted your tweet",
            NotificationKind::Retweet => "retweeted your tweet",
            NotificationKind::Like => "liked your tweet",
            NotificationKind::Follow => "followed you",
            NotificationKind::Tweet => "tweeted",
        };
        let text = notification.tweet.and_then(|id| facts.tweet(id)).map(|tweet| tweet.text.clone());
        Self { headline: format!("@{actor} {deed}"), text: text.unwrap_or_default() }
    }

    /// It names no one, since whoever gets it may not have asked for it.
    pub fn code(code: &str) -> Self {
        let minutes = CODE_LIFETIME.as_mins();
        let text = format!("{code}. It is good for {minutes} minutes. If you did not ask for it, ignore it.");
        Self { headline: "Your confirmation code".into(), text }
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
        let entry = json!(NotificationJson::new(notification, true));
        let payloads = match platform {
            Platform::Apns => {
                let payload = json!({"aps": {"alert": alert}, "flockline": entry}).to_string();
                json!({"default": self.headline, "APNS": payload, "APNS_SANDBOX": payload})
            }
            Platform::Fcm => {
                // FCM's data holds only strings.
                let message = json!({"notification": alert, "data": {"flockline": entry.to_string()}});
                let payload = json!({"fcmV1Message": {"message": message}}).to_string();
                json!({"default": self.headline, "GCM": payload})
            }
        };
        payloads.to_string()
    }

    fn joined(&self, separator: &str) -> String {
        let Self { headline, text } = self;
        if text.is_empty() { format!("{headline}.") } else { format!("{headline}{separator}{text}") }
    }
}
