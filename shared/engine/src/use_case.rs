//! Every use case, how often one account may ask for it, and what it may cost each time.

use jiff::SignedDuration;

use crate::Budget;

pub const WINDOW: SignedDuration = flockline_model::allowance::QUARTER;

pub trait UseCase: 'static {
    const TERMS: Terms<'static>;
}

#[derive(Clone, Copy)]
pub struct Terms<'a> {
    /// What its uses are counted under.
    pub name: &'a str,
    /// The most in a [`WINDOW`].
    pub limit: Option<u32>,
    pub budget: Budget,
}

macro_rules! use_cases {
    ($($limit:expr, $budget:ident => [$($name:ident),* $(,)?];)*) => {$($(
        pub enum $name {}

        impl UseCase for $name {
            const TERMS: Terms<'static> = Terms { name: stringify!($name), limit: $limit, budget: Budget::$budget };
        }
    )*)*};
}

// The limits are X's where it has one, and each use case is counted apart.
use_cases! {
    Some(20), WRITE => [FileReport, CreateCommunity];
    Some(50), WRITE => [Follow, IssueTicket, Like, Retweet, FollowHashtag, FollowList, PinList];
    Some(75), DISCOVER => [Discover, SuggestAccounts];
    Some(100), WRITE => [
        CreateAccount, EditProfile, EraseAccount,
        Unfollow, Mute, Unmute, Block, Unblock,
        PostTweet, EditTweet, DeleteTweet, Unretweet, Unlike, Bookmark, RemoveBookmark,
        Suspend, WithholdTweet, WithholdAccount,
        SetContact, ConfirmContact, RemoveContact, RegisterDevice, RemoveDevice,
        ChooseChannels, StartNotifying, StopNotifying, NotifyAccount,
        HideReply, MuteWord, UnmuteWord, MuteConversation, UnmuteConversation,
        UnfollowHashtag, UnfollowList, UnpinList, ChangeCommunity, ChangeRanking, RemoveTrend,
    ];
    Some(100), BULK => [SetMembers];
    Some(300), WRITE => [Vote, CreateList, ChangeList, AddToList, RemoveFromList, JoinCommunity, LeaveCommunity];
    Some(300), HOME => [SearchRecent, SearchAll, CountRecent];
    Some(500), WRITE => [BeginUpload, FinishUpload, DescribeUpload];
    Some(2000), WRITE => [AppendToUpload];
    Some(900), WRITE => [Click, NoteImpressions, MarkRead, ApproveFollower, RemoveFollower, DecideCase];
    // Counting one of these would cost more than a poll does. The account's allowance bounds them.
    None, LOOKUP => [LookUpAccounts, LookUpTweets, ReadNotificationSettings, LookUpLists, LookUpCommunities];
    None, LOOKUP => [ReadRankings, ListRemovedTrends, LookUpUpload];
    None, PAGE => [ListRelations, ListLikes, ReadUserTimeline, ListReferences, ReadInbox];
    None, PAGE => [ListBookmarks, ReadThread, ReadHistory, SearchAccounts];
    None, PAGE => [ListMutes, ReadCases, ReadModerationLog, ListLists, ListCommunities, ListHashtags];
    None, HOME => [ReadHome, ReadRankedHome, ExplainHome];
    None, DISCOVER => [ReadTrends];
}
