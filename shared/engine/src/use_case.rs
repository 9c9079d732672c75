//! Every use case, and how often one account may ask for it.

use jiff::SignedDuration;

pub const WINDOW: SignedDuration = SignedDuration::from_mins(15);

pub trait UseCase: 'static {
    const TERMS: Terms<'static>;
}

#[derive(Clone, Copy)]
pub struct Terms<'a> {
    /// What its uses are counted under.
    pub name: &'a str,
    /// The most in a [`WINDOW`].
    pub limit: Option<u32>,
}

macro_rules! use_cases {
    ($($limit:expr => [$($name:ident),* $(,)?];)*) => {$($(
        pub enum $name {}

        impl UseCase for $name {
            const TERMS: Terms<'static> = Terms { name: stringify!($name), limit: $limit };
        }
    )*)*};
}

// The limits are X's, and each use case is counted apart.
use_cases! {
    Some(50) => [Follow, IssueTicket, Like, Retweet];
    Some(75) => [Discover, SuggestAccounts];
    Some(100) => [
        CreateAccount, EditProfile, EraseAccount,
        Unfollow, Mute, Unmute, Block, Unblock,
        PostTweet, DeleteTweet, Unretweet, Unlike,
        Suspend, WithholdTweet, WithholdAccount,
        SetContact, ConfirmContact, RemoveContact, RegisterDevice, RemoveDevice,
        ChooseChannels, StartNotifying, StopNotifying,
    ];
    Some(300) => [SearchRecent, SearchAll];
    Some(900) => [Click, MarkRead];
    // Counting one of these would cost more than a poll does.
    None => [
        LookUpAccounts, LookUpTweets, ListRelations, ListLikes,
        ReadHome, ExplainHome, ReadUserTimeline, ListReferences,
        ReadInbox, ReadNotificationSettings,
    ];
}
