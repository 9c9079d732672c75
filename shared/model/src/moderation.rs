//! Reports, and the record of what moderators have done.

use serde::{Deserialize, Serialize};

use crate::{Account, CommunityId, Stamp, Tweet, TweetId, UserId};

/// An account, or one of its tweets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    pub account: UserId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tweet: Option<TweetId>,
    /// The one whose admins and moderators are concerned too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub community: Option<CommunityId>,
}

impl Target {
    pub const NONE: Self = Self { account: UserId::MIN, tweet: None, community: None };
}

impl From<UserId> for Target {
    fn from(account: UserId) -> Self {
        Self { account, tweet: None, community: None }
    }
}

impl From<&Tweet> for Target {
    fn from(tweet: &Tweet) -> Self {
        Self { account: tweet.author, tweet: Some(tweet.id), community: tweet.community }
    }
}

/// The reports of one target that are decided together. One that comes after the decision opens another case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    /// That of its first report.
    pub id: Stamp,
    pub target: Target,
    pub status: Status,
    pub reports: u64,
    /// What the moderator said who last set its status.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// What its community's staff have decided, while it is open. That does not close it for the site's moderators.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub staff_status: Option<Status>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub staff_note: Option<String>,
}

impl Case {
    #[must_use]
    pub fn as_staff_see_it(self) -> Self {
        Self { status: self.staff_status.unwrap_or(self.status), note: self.staff_note.clone(), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Open,
    Resolved,
    Dismissed,
}

impl Status {
    pub const ALL: [Self; 3] = [Self::Open, Self::Resolved, Self::Dismissed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Resolved => "resolved",
            Self::Dismissed => "dismissed",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub id: Stamp,
    pub category: Complaint,
    /// These two go when the reporter is erased.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reporter: Option<UserId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Complaint {
    Spam,
    Abuse,
    Legal,
    Other,
}

/// The target as it was when it was reported.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Evidence {
    pub account: Account,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tweet: Option<Tweet>,
}

impl Evidence {
    pub fn target(&self) -> Target {
        let target = self.tweet.as_ref().map_or(self.account.id.into(), Target::from);
        // A community's moderators may not be among a protected author's followers.
        Target { community: target.community.filter(|_| !self.account.profile.protected), ..target }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogEntry {
    pub id: Stamp,
    /// A moderator need not have an account.
    pub subject: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moderator: Option<UserId>,
    pub measure: Measure,
    pub target: Target,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// What a moderator can do.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Suspend,
    Unsuspend,
    /// In these countries, and no others.
    Withhold(Vec<String>),
    Delete,
    Erase,
    /// These three are about the target's community.
    Ban,
    Remove,
    Dissolve,
    Decide {
        case: Stamp,
        status: Status,
    },
    /// These two have no target.
    RemoveTrend(String),
    RestoreTrend(String),
}
