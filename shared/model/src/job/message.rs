//! A job as the body of a queue's message.

use serde::{Deserialize, Serialize};

use super::Job;

#[derive(Serialize, Deserialize)]
struct Envelope<J> {
    v: Format,
    #[serde(flatten)]
    job: J,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
struct Format;

impl From<Format> for u8 {
    fn from(_: Format) -> Self {
        1
    }
}

impl TryFrom<u8> for Format {
    type Error = String;

    fn try_from(version: u8) -> Result<Self, String> {
        (version == u8::from(Self)).then_some(Self).ok_or_else(|| format!("unknown message format {version}"))
    }
}

impl Job {
    pub fn to_message(&self) -> serde_json::Result<String> {
        serde_json::to_string(&Envelope { v: Format, job: self })
    }

    pub fn from_message(body: &str) -> serde_json::Result<Self> {
        serde_json::from_str(body).map(|envelope: Envelope<Self>| envelope.job)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TweetId;

    #[test]
    fn the_message_format_stays_as_it_is() {
        let (job, message) =
            (Job::TweetChanged { tweet: TweetId::new(20) }, r#"{"v":1,"job":"tweet_changed","tweet":"20"}"#);
        assert_eq!(job.to_message().unwrap(), message);
        assert_eq!(Job::from_message(message).unwrap(), job);
    }

    #[test]
    fn a_message_from_a_later_release_is_not_misread() {
        let error = Job::from_message(r#"{"v":2,"job":"tweet_changed","tweet":"20"}"#).unwrap_err();
        assert!(error.to_string().contains("unknown message format 2"));
    }
}
