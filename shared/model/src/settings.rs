use std::collections::BTreeMap;
use std::fmt::Display;
use std::num::{NonZeroU8, NonZeroU32, NonZeroU64};
use std::str::FromStr;
use std::time::Duration;

use jiff::SignedDuration;

use crate::contacts::Channels;
use crate::timeline::CAPACITY;

const SHARD_SIZE: usize = 250;

/// A function's environment variables.
#[derive(Clone, Copy)]
pub struct Variables<'a>(pub &'a BTreeMap<String, String>);

#[derive(Debug, thiserror::Error)]
#[error("the variable {name} {fault}")]
pub struct InvalidSetting {
    name: &'static str,
    fault: String,
}

impl Variables<'_> {
    /// A template cannot leave a variable out, so an empty one counts as unset.
    pub fn optional(self, name: &str) -> Option<String> {
        self.0.get(name).filter(|value| !value.is_empty()).cloned()
    }

    pub fn required<T: FromStr<Err: Display>>(self, name: &'static str) -> Result<T, InvalidSetting> {
        let value = self.optional(name).ok_or_else(|| InvalidSetting { name, fault: "is not set".into() })?;
        value.parse().map_err(|error| InvalidSetting { name, fault: format!("is invalid: {error}") })
    }

    fn unless_unset<T: FromStr<Err: Display>>(
        self,
        name: &'static str,
        unset: T,
    ) -> Result<T, InvalidSetting> {
        self.optional(name).map_or(Ok(unset), |_| self.required(name))
    }

    fn seconds(self, name: &'static str) -> Result<SignedDuration, InvalidSetting> {
        Ok(SignedDuration::from_secs(self.unless_unset(name, 0_u16)?.into()))
    }

    /// A limit that is `most` unless it is set, and can only be set lower.
    fn shrinkable(self, name: &'static str, most: usize) -> Result<usize, InvalidSetting> {
        let limit = self.unless_unset(name, most)?;
        let out_of_range = || InvalidSetting { name, fault: format!("is not from 1 to {most}") };
        (1..=most).contains(&limit).then_some(limit).ok_or_else(out_of_range)
    }

    fn claim_rules(self, name: &'static str) -> Result<Vec<ClaimRule>, InvalidSetting> {
        let parse = |rule: &str| match rule.split_once('=') {
            Some((claim, value)) => Ok(ClaimRule { claim: claim.trim().into(), value: value.trim().into() }),
            None => Err(InvalidSetting { name, fault: format!("holds `{rule}`, which is not claim=value") }),
        };
        self.optional(name).iter().flat_map(|rules| rules.split(',')).map(parse).collect()
    }
}

/// The template's parameters, as the functions use them.
#[derive(Clone, Debug)]
pub struct Settings {
    pub celebrity_threshold: u64,
    /// How long after their last visit a reader still gets deliveries.
    pub active_period: SignedDuration,
    /// Where timelines are cut. No parameter sets this or the next: tests shrink them, to get there sooner.
    pub timeline_capacity: usize,
    /// The most followers that fanout serves at once.
    pub shard_size: usize,
    pub max_tweet_length: usize,
    pub max_custom_bytes: usize,
    pub max_media: usize,
    /// For how long after posting a tweet its author may edit it.
    pub edit_period: SignedDuration,
    pub max_follows: u64,
    pub rate_limits: bool,
    /// What an account may spend in a quarter of an hour, in read units, if `rate_limits` is set.
    pub allowance: NonZeroU32,
    pub search_shards: NonZeroU8,
    /// How much of tweets and accounts an execution environment keeps.
    pub cache_bytes: u64,
    pub journal_shards: NonZeroU8,
    /// For how long an environment may go by its last look at the journal.
    pub staleness: SignedDuration,
    /// How far counts, celebrities' feeds and the newest postings may trail.
    pub trail: SignedDuration,
    /// From this much engagement, or this many followers, a tweet or an account is crowded.
    pub crowd_threshold: Option<NonZeroU64>,
    /// What one account may upload in a day.
    pub daily_upload_bytes: u64,
    /// The longest that the URL of an upload works.
    pub media_url_lifetime: Duration,
    pub trends: bool,
    pub moderators: Vec<ClaimRule>,
    pub services: Vec<ClaimRule>,
    pub default_country: Option<String>,
    /// What CloudFront sends to prove that the viewer's country comes from it.
    pub origin_secret: Option<String>,
    pub socket_url: String,
    pub channels: Channels,
    /// The ARN of the topic of events, if it is on.
    pub event_topic: Option<String>,
}

impl Settings {
    pub const USUAL_CUSTOM_BYTES: usize = 2048;

    pub fn read(variables: Variables) -> Result<Self, InvalidSetting> {
        Ok(Self {
            celebrity_threshold: variables.required("CELEBRITY_THRESHOLD")?,
            active_period: SignedDuration::from_hours(
                24 * i64::from(variables.required::<u16>("ACTIVE_DAYS")?),
            ),
            timeline_capacity: variables.shrinkable("TIMELINE_CAPACITY", CAPACITY)?,
            shard_size: variables.shrinkable("SHARD_SIZE", SHARD_SIZE)?,
            max_tweet_length: variables.required("MAX_TWEET_LENGTH")?,
            max_custom_bytes: variables.unless_unset("MAX_CUSTOM_BYTES", Self::USUAL_CUSTOM_BYTES)?,
            max_media: variables.unless_unset("MAX_MEDIA", 4)?,
            edit_period: SignedDuration::from_mins(variables.unless_unset("EDIT_MINUTES", 60_u32)?.into()),
            max_follows: variables.required("MAX_FOLLOWS")?,
            rate_limits: variables.required::<String>("RATE_LIMITS")? != "off",
            allowance: variables.unless_unset("ACCOUNT_ALLOWANCE", NonZeroU32::MAX)?,
            search_shards: variables.required("SEARCH_SHARDS")?,
            cache_bytes: u64::from(variables.unless_unset("CACHE_MEGABYTES", 0_u16)?) << 20,
            journal_shards: variables.unless_unset("JOURNAL_SHARDS", NonZeroU8::MIN)?,
            staleness: variables.seconds("STALE_SECONDS")?,
            trail: variables.seconds("TRAIL_SECONDS")?,
            crowd_threshold: NonZeroU64::new(variables.unless_unset("CROWD_THRESHOLD", 0)?),
            daily_upload_bytes: u64::from(variables.unless_unset("DAILY_UPLOAD_MEGABYTES", 0_u32)?) << 20,
            media_url_lifetime: Duration::from_mins(
                variables.unless_unset("MEDIA_URL_MINUTES", 30_u16)?.into(),
            ),
            trends: variables.optional("TRENDS").is_some_and(|switch| switch == "on"),
            moderators: variables.claim_rules("MODERATORS")?,
            services: variables.claim_rules("SERVICES")?,
            default_country: variables.optional("DEFAULT_COUNTRY"),
            origin_secret: variables.optional("ORIGIN_SECRET"),
            socket_url: variables.required("SOCKET_URL")?,
            channels: Channels {
                email_sender: variables.optional("EMAIL_SENDER"),
                sms: variables.optional("SMS").is_some_and(|switch| switch == "on"),
                apns_application: variables.optional("APNS_APPLICATION"),
                fcm_application: variables.optional("FCM_APPLICATION"),
            },
            event_topic: variables.optional("EVENT_TOPIC"),
        })
    }
}

/// Grants a role to the tokens whose `claim` is, or lists, `value`.
#[derive(Clone, Debug)]
pub struct ClaimRule {
    claim: String,
    value: String,
}

impl ClaimRule {
    /// API Gateway passes a list as `[a b]`, which is not JSON.
    pub fn matches<'a>(&self, claim: impl Fn(&str) -> Option<&'a str>) -> bool {
        let Some(held) = claim(&self.claim) else { return false };
        let list = held.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        match list.or((self.claim == "scope").then_some(held)) {
            Some(list) if self.claim != "sub" => list.split_whitespace().any(|name| name == self.value),
            _ => held == self.value,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grants(claim: &str, value: &str, held: &str) -> bool {
        ClaimRule { claim: claim.into(), value: value.into() }.matches(|name| (name == claim).then_some(held))
    }

    #[test]
    fn a_limit_can_be_shrunk_but_not_raised() {
        let limit =
            |value: &str| Variables(&[("MOST".into(), value.into())].into()).shrinkable("MOST", 800).ok();
        assert_eq!(["", "40", "801", "0", "few"].map(limit), [Some(800), Some(40), None, None, None]);
    }

    #[test]
    fn a_role_is_granted_by_a_whole_name() {
        assert!(grants("cognito:groups", "moderators", "[staff moderators]"));
        assert!(grants("client_id", "backend", "backend"));
        assert!(grants("scope", "flockline/act", "openid flockline/act"));
        assert!(!grants("cognito:groups", "moderators", "[ex-moderators]"));
        assert!(!grants("client_id", "backend", "not backend"));
        assert!(!grants("sub", "ada", "[ada ben]"));
    }
}
