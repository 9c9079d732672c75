//! Who may make whom what in a community. No I/O.

use flockline_model::UserId;
use flockline_model::community::Membership::{self, Admin, Banned, Member, Moderator, Outsider, Pending};
use flockline_model::community::{Community, JoinPolicy};

use crate::{Invalid, Refusal, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    /// To be a member, in the role that one has already.
    Belong,
    Hold(Membership),
    /// To be no member, no longer waiting, and no longer banned.
    Leave,
    Ban,
}

#[derive(Clone, Copy)]
pub struct Petition {
    /// Whom it is about, and what they are now.
    pub account: UserId,
    pub now: Membership,
    pub wish: Wish,
    pub is_own: bool,
    /// The office of the one who asks.
    pub power: Option<Membership>,
}

impl Petition {
    /// What the account is to become.
    pub fn decide(self, community: &Community) -> Result<Membership> {
        let to = if self.is_own { self.for_oneself(community.join_policy) } else { self.for_another() }?;
        if community.admins == [self.account] && to != Admin {
            return Err(Refusal::LastAdmin);
        }
        let staff = community.admins.len() + community.moderators.len();
        if to >= Moderator && self.now < Moderator && staff >= Community::MOST_STAFF {
            let most = Community::MOST_STAFF as u64;
            return Err(Refusal::TooMany { what: "admins and moderators in one community", most });
        }
        Ok(to)
    }

    fn for_oneself(self, policy: JoinPolicy) -> Result<Membership> {
        match (self.now, self.wish) {
            (_, Wish::Ban) => Err(Invalid::Oneself { action: "ban" }.into()),
            (Banned, Wish::Leave) => Ok(Banned),
            (Banned, _) => Err(Refusal::Banned),
            (_, Wish::Leave) => Ok(Outsider),
            (now, Wish::Hold(role)) if role > now.max(Member) => Err(Refusal::NeedsOffice("an admin")),
            (Outsider | Pending, _) => match policy {
                JoinPolicy::Open => Ok(Member),
                JoinPolicy::Approval => Ok(Pending),
                JoinPolicy::Invite => Err(Refusal::ByInvitation),
            },
            (_, Wish::Hold(role)) => Ok(role),
            (now, Wish::Belong) => Ok(now),
        }
    }

    fn for_another(self) -> Result<Membership> {
        let to = match self.wish {
            Wish::Belong => self.now.max(Member),
            Wish::Hold(role) => role,
            Wish::Leave => Outsider,
            Wish::Ban => Banned,
        };
        let changes_an_office = to != self.now && to.max(self.now) >= Moderator;
        match self.power {
            None => Err(Refusal::NeedsOffice("an admin or a moderator")),
            Some(power) if changes_an_office && power < Admin => Err(Refusal::NeedsOffice("an admin")),
            // Or a back end that sets its members every night would undo every ban.
            Some(_) if self.now == Banned && to.is_member() => Err(Refusal::Banned),
            Some(_) => Ok(to),
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    const ALL: [Membership; 6] = [Banned, Outsider, Pending, Member, Moderator, Admin];
    const WISHES: [Wish; 6] =
        [Wish::Belong, Wish::Hold(Member), Wish::Hold(Moderator), Wish::Hold(Admin), Wish::Leave, Wish::Ban];

    fn decided(
        policy: JoinPolicy,
        now: Membership,
        wish: Wish,
        is_own: bool,
        power: Option<Membership>,
    ) -> Option<Membership> {
        let community = Community { join_policy: policy, ..Community::default() };
        Petition { account: UserId::new(1), now, wish, is_own, power }.decide(&community).ok()
    }

    #[test]
    fn no_one_rises_by_themselves_further_than_the_policy_lets_them() {
        let ceilings =
            [(JoinPolicy::Open, Member), (JoinPolicy::Approval, Pending), (JoinPolicy::Invite, Outsider)];
        for ((policy, ceiling), now, wish) in iproduct!(ceilings, ALL, WISHES) {
            let to = decided(policy, now, wish, true, Some(now).filter(|it| *it >= Moderator));
            assert!(
                to <= Some(if now == Banned { Banned } else { now.max(ceiling) }),
                "{policy:?} {now:?} {wish:?}"
            );
        }
    }

    #[test]
    fn a_moderator_changes_no_office_and_a_member_changes_nothing() {
        for (now, wish) in iproduct!(ALL, WISHES) {
            assert_eq!(decided(JoinPolicy::Open, now, wish, false, None), None);
            let to = decided(JoinPolicy::Open, now, wish, false, Some(Moderator)).unwrap_or(now);
            assert!(to == now || to.max(now) < Moderator, "{now:?} {wish:?}");
        }
        assert_eq!(decided(JoinPolicy::Invite, Member, Wish::Ban, false, Some(Moderator)), Some(Banned));
    }
}
