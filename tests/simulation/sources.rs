//! The model's lists, communities and followed hashtags.

use std::collections::BTreeSet;

use itertools::iproduct;

use crate::objections::{Objection, Objections};
use crate::world::{Account, Link, Listing, Number, Post, Relation, World};

/// There are as many lists as communities. Both are made before the history begins, by someone who takes no part in it.
pub const GROUPS: usize = 2;
pub const MEMBERS_ONLY: Group = 1;

pub type Group = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subscription {
    Listed(Group),
    Member(Group),
    Tag(usize),
}

/// How a tweet comes to home.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Follow,
    Community,
    Tag,
}

/// Why it does not come that way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    NotPublishedThere,
    Follow(Account),
    Subscription(Subscription),
    Publicity,
}

impl Listing {
    pub fn is_home(self) -> bool {
        matches!(self, Self::Home | Self::HomeBy(_))
    }

    /// Whether a tweet shows once in it, however many have retweeted it.
    pub fn merges_retweets(self) -> bool {
        self.is_home() || matches!(self, Self::List(_))
    }

    /// An answer may mix the facts of several rounds, so a tweet is only sure to show if one way has stayed open.
    pub fn ways(self) -> Vec<Self> {
        if self == Self::Home {
            [Way::Follow, Way::Community, Way::Tag].map(Self::HomeBy).into()
        } else {
            vec![self]
        }
    }

    /// The list or community that this account keeps up with.
    pub fn second_of(account: Account) -> Self {
        [Self::List, Self::Community][account % 2](account / 2 % GROUPS)
    }
}

impl Post {
    pub fn reaches_followers(&self) -> bool {
        self.community.is_none() || self.with_followers
    }
}

impl World {
    pub fn has(&self, account: Account, subscription: Subscription) -> bool {
        self.subscriptions.contains(&(account, subscription))
    }

    fn is_private(&self, post: &Post) -> bool {
        self.protected.contains(&post.author) || post.community == Some(MEMBERS_ONLY)
    }

    pub fn note_private_tag(&mut self, tweet: Number) {
        if self.posts[tweet].wording.is_tagged && self.is_private(&self.posts[tweet]) {
            self.tagged_in_private.insert(tweet);
        }
    }

    pub fn is_outside(&self, viewer: Account, post: &Post) -> bool {
        post.community == Some(MEMBERS_ONLY) && !self.has(viewer, Subscription::Member(MEMBERS_ONLY))
    }

    /// Why the listing subscribes to none of the tweet's sources.
    pub fn unsubscribed(
        &self,
        posts: &[Post],
        viewer: Account,
        listing: Listing,
        tweet: Number,
        doubting: bool,
    ) -> Objections {
        let (post, lacks) = (&posts[tweet], |way| self.lacks(posts, viewer, way, tweet, doubting));
        match listing {
            _ if listing.is_home() && post.author == viewer => Objections::new(),
            Listing::Home => {
                let all = iproduct!(lacks(Way::Follow), lacks(Way::Community), lacks(Way::Tag));
                all.map(|lacks| Objection::Unsubscribed(lacks.into())).collect()
            }
            Listing::HomeBy(way) => lacks(way).into_iter().map(Objection::Lacking).collect(),
            Listing::List(list) if !self.has(post.author, Subscription::Listed(list)) => {
                BTreeSet::from([Objection::Lacking(Lack::Subscription(Subscription::Listed(list)))])
            }
            _ => Objections::new(),
        }
    }

    fn lacks(&self, posts: &[Post], viewer: Account, way: Way, tweet: Number, doubting: bool) -> Vec<Lack> {
        let (post, wording) = (&posts[tweet], self.wording(posts, tweet));
        let answered = post.linked(Link::Reply).map(|parent| posts[parent].author);
        let stays_inside = post.community.is_some() && answered.is_some();
        let without = |it| Vec::from_iter((!self.has(viewer, it)).then_some(Lack::Subscription(it)));
        let is_stranger = |other: &Account| {
            let is_followed = self.relations.contains(&(viewer, Relation::Following, *other));
            *other != viewer && (!is_followed || (doubting && self.erased.contains(other)))
        };
        match way {
            Way::Follow if post.reaches_followers() => {
                answered.into_iter().chain([post.author]).filter(is_stranger).map(Lack::Follow).collect()
            }
            Way::Community if let Some(community) = post.community.filter(|_| !stays_inside) => {
                without(Subscription::Member(community))
            }
            // A hashtag that comes or goes with an edit may not have been acted on yet.
            Way::Tag if wording.is_tagged && !stays_inside && !(doubting && post.wording.edits > 0) => {
                let is_private = self.is_private(post) || self.tagged_in_private.contains(&tweet);
                without(Subscription::Tag(wording.word))
                    .into_iter()
                    .chain(is_private.then_some(Lack::Publicity))
                    .collect()
            }
            _ => vec![Lack::NotPublishedThere],
        }
    }
}
