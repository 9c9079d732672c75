//! A community is a source that its members post to and subscribe to.

use serde::{Deserialize, Serialize};

use crate::record::record;
use crate::{CommunityId, UserId};

record! {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    pub struct Community {
        pub id: CommunityId => Lasting,
        pub name: String => Content,
        pub description: String => Content,
        pub access: Access => Lasting,
        pub join_policy: JoinPolicy => Lasting,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub external_id: Option<String> => Content,
        /// The app's own object, as JSON text.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub custom: Option<String> => Content,
        /// These two repeat what their members' rows say, longest serving first.
        pub admins: Vec<UserId> => Derived,
        pub moderators: Vec<UserId> => Derived,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        pub deleted: bool => Lasting,
    }
}

impl Community {
    /// Admins and moderators together.
    pub const MOST_STAFF: usize = 50;

    /// `None` for anyone but its admins and moderators.
    pub fn office_of(&self, account: UserId) -> Option<Membership> {
        let offices = [(&self.admins, Membership::Admin), (&self.moderators, Membership::Moderator)];
        offices.into_iter().find(|(holders, _)| holders.contains(&account)).map(|(_, office)| office)
    }

    #[must_use]
    pub fn with_membership(&self, account: UserId, membership: Membership) -> Self {
        let mut new = self.clone();
        for (holders, office) in
            [(&mut new.admins, Membership::Admin), (&mut new.moderators, Membership::Moderator)]
        {
            match (membership == office, holders.contains(&account)) {
                (true, false) => holders.push(account),
                (false, true) => holders.retain(|holder| *holder != account),
                _ => {}
            }
        }
        new
    }

    /// One that can neither be read nor asked into is found by no search.
    pub fn is_listed(&self) -> bool {
        !self.deleted && (self.access, self.join_policy) != (Access::Members, JoinPolicy::Invite)
    }
}

/// Who sees its posts and its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    #[default]
    Public,
    Members,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JoinPolicy {
    #[default]
    Open,
    Approval,
    Invite,
}

/// What an account is to a community, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Membership {
    Banned,
    #[default]
    Outsider,
    Pending,
    Member,
    Moderator,
    Admin,
}

impl Membership {
    pub fn is_member(self) -> bool {
        self >= Self::Member
    }
}
