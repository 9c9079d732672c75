//! What a read returns. Every tweet and account in it has been judged visible. They are whole records, of which
//! a wire format picks the public fields.

use std::fmt;

use flockline_model::visibility::Reason;
use flockline_model::{
    Account, CommunityId, Edge, Facts, ListId, Poll, Tweet, TweetId, UserId, ViewerState, Votes,
};
use jiff::Timestamp;

pub struct Found<T> {
    pub items: Vec<T>,
    pub related: Related,
    pub unavailable: Vec<Unavailable>,
    /// Present while a list may hold more.
    pub next_token: Option<String>,
}

/// What the expansions led to.
#[derive(Default)]
pub struct Related {
    pub tweets: Vec<ShownTweet>,
    pub accounts: Vec<ShownAccount>,
    /// The tweets whose media were asked for.
    pub with_media: Vec<Tweet>,
    pub polls: Vec<ShownPoll>,
}

#[derive(Clone)]
pub struct ShownTweet {
    pub tweet: Tweet,
    /// For a retweet.
    pub original: Option<Tweet>,
    pub original_username: Option<String>,
    /// These two are about its content, and there only if they were asked for.
    pub viewer_state: Option<ViewerState>,
    pub latest_replies: Option<Vec<TweetId>>,
    pub editable_until: Option<Timestamp>,
}

pub struct ShownPoll {
    pub tweet: TweetId,
    pub poll: Poll,
    pub votes: Votes,
    pub is_open: bool,
}

pub struct ShownAccount {
    pub account: Account,
    pub relation: Option<Relation>,
    /// Only services are told.
    pub shows_subject: bool,
}

#[derive(Clone, Copy)]
pub struct Relation {
    pub from_viewer: Edge,
    pub follows_viewer: bool,
    pub has_asked_to_follow: bool,
}

/// Something that was asked for and cannot be shown.
pub struct Unavailable {
    pub name: Name,
    /// Set if it was an expansion that led to it.
    pub link: Option<Link>,
    pub reason: Reason,
}

#[derive(Clone)]
pub enum Name {
    Tweet(TweetId),
    ExternalId(String),
    Account(UserId),
    Username(String),
    Subject(String),
    List(ListId),
    Community(CommunityId),
    /// By its external id.
    NamedCommunity(String),
}

#[derive(Clone, Copy)]
pub enum Link {
    Author,
    AnsweredAccount,
    MentionedAccount,
    Reference,
    ReferenceAuthor,
    Ancestor,
    Pin,
}

impl<T> Found<T> {
    pub fn of(items: Vec<T>) -> Self {
        Self { items, related: Related::default(), unavailable: Vec::new(), next_token: None }
    }

    pub fn paged(self, next_token: Option<String>) -> Self {
        Self { next_token, ..self }
    }

    /// Joins each item with what else is known of it.
    pub fn zip<Other, Joined>(self, others: Vec<Other>, join: fn(T, Other) -> Joined) -> Found<Joined> {
        let Self { items, related, unavailable, next_token } = self;
        let items = items.into_iter().zip(others).map(|(item, other)| join(item, other)).collect();
        Found { items, related, unavailable, next_token }
    }
}

/// In place of a list that belongs to something which the viewer may not see.
impl<T> From<Unavailable> for Found<T> {
    fn from(unavailable: Unavailable) -> Self {
        Self { unavailable: vec![unavailable], ..Self::of(Vec::new()) }
    }
}

impl ShownTweet {
    /// A retweet's original is looked for in `facts`.
    pub fn new(tweet: &Tweet, facts: &Facts) -> Self {
        let author = tweet.retweet_of.and_then(|original| facts.account(original.author));
        Self {
            tweet: tweet.clone(),
            original: tweet.retweet_of.and_then(|original| facts.tweet(original.id)).cloned(),
            original_username: author.map(|author| author.profile.username.clone()),
            viewer_state: None,
            latest_replies: None,
            editable_until: None,
        }
    }

    /// The tweet whose content this one shows: its original, or itself.
    pub fn content(&self) -> &Tweet {
        self.original.as_ref().unwrap_or(&self.tweet)
    }
}

impl ShownAccount {
    pub fn new(account: &Account, facts: &Facts) -> Self {
        let edges = facts.edges.get(&account.id).copied().zip(facts.edges_back.get(&account.id).copied());
        let relation = edges.map(|(from_viewer, to_viewer)| Relation {
            from_viewer,
            follows_viewer: to_viewer.follows(),
            has_asked_to_follow: to_viewer.requested.is_some(),
        });
        Self { account: account.clone(), relation, shows_subject: false }
    }
}

/// As its owner sees it.
impl From<Account> for ShownAccount {
    fn from(account: Account) -> Self {
        Self { account, relation: None, shows_subject: false }
    }
}

impl Unavailable {
    pub fn new(name: Name, reason: Reason) -> Self {
        Self { name, link: None, reason }
    }

    pub fn behind(self, link: Link) -> Self {
        Self { link: Some(link), ..self }
    }
}

impl Name {
    /// Accounts that are named by their ids.
    pub fn of_accounts(ids: &[UserId]) -> Vec<(Self, Option<UserId>)> {
        ids.iter().map(|id| (Self::Account(*id), Some(*id))).collect()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tweet(id) => id.fmt(formatter),
            Self::Account(id) => id.fmt(formatter),
            Self::List(id) => id.fmt(formatter),
            Self::Community(id) => id.fmt(formatter),
            Self::NamedCommunity(text)
            | Self::ExternalId(text)
            | Self::Username(text)
            | Self::Subject(text) => text.fmt(formatter),
        }
    }
}
