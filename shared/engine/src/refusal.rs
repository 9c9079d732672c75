use flockline_model::visibility::Reason;
use flockline_model::{CommunityId, InvalidCategory, ListId, Malformed, Stamp, Tweet, TweetId, UserId};
use flockline_store::Overrun;
use jiff::Timestamp;

use crate::use_case::WINDOW;

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

/// Why a use case was not carried out. The messages are for the one who asked.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("The page token is not one of this list's.")]
    ForeignPageToken(String),
    #[error("The sync token is not one of this timeline's.")]
    ForeignSyncToken(String),
    #[error("A sync token cannot be combined with a page token, an id or a time.")]
    SyncTokenWithBounds(String),

    #[error("This subject has no account yet.")]
    NoAccount,
    #[error("This account is suspended.")]
    Suspended,
    #[error("Only your own account, {own}, may be named here.")]
    NotOwnAccount { own: UserId },
    #[error("{0} needs a service token.")]
    NeedsService(&'static str),
    #[error("This needs a moderator's token.")]
    NeedsModerator,
    #[error("One account may do this {limit} times in {} minutes.", WINDOW.as_mins())]
    RateLimited { limit: u32 },
    #[error("{}", Overrun::Allowance { until: *until })]
    AllowanceSpent { until: Timestamp },
    #[error("{}", Overrun::Budget)]
    OverBudget,

    #[error("There is no account {0}.")]
    NoSuchAccount(UserId),
    #[error("No account has the subject {0:?}.")]
    NoSuchSubject(String),
    #[error("Only its owner, a moderator or a service that acts for no one can erase an account.")]
    NotEntitledToErase,
    #[error("This account is gone.")]
    AccountGone,
    #[error("The username {0} is taken.")]
    UsernameTaken(String),
    #[error("You cannot follow this account: one of you blocks the other.")]
    Blocked,
    #[error("An account may follow at most {most} others.")]
    TooManyFollows { most: u64 },
    #[error("You must follow this account first.")]
    NotFollowing,

    #[error("Account {0} has not asked to follow you.")]
    NoSuchRequest(UserId),
    #[error("Account {0} already follows as many as it may.")]
    RequesterIsFull(UserId),
    #[error("An account may mute at most {most} words. Remove one.")]
    TooManyMutedWords { most: usize },
    #[error("There can be at most {most} {what}. Remove one.")]
    TooMany { what: &'static str, most: u64 },
    #[error("You cannot add this account: one of you blocks the other.")]
    BlockedFromAdding,

    #[error("There is no list {0}.")]
    NoSuchList(ListId),
    #[error("List {list} is not available, because of its owner: {reason}.")]
    ListHidden { list: ListId, reason: Reason },
    #[error("Only its owner can change a list.")]
    NotListOwner,
    #[error("Only a list that you own or follow can be pinned.")]
    NotFollowingList,

    #[error("There is no community {0}.")]
    NoSuchCommunity(CommunityId),
    #[error("Only its members can post or reply in community {0}.")]
    NotAMember(CommunityId),
    #[error("This needs {0} of the community.")]
    NeedsOffice(&'static str),
    #[error("This community takes only those whom its admins or moderators add.")]
    ByInvitation,
    #[error("The account is banned from this community, until its staff lift the ban.")]
    Banned,
    #[error("A community's last admin must make another admin first, or delete it.")]
    LastAdmin,
    #[error("A community that is for its members cannot be made public: they posted in that belief.")]
    StaysMembersOnly,
    #[error("This `external_id` belongs to community {0}, which has another `name` or `access`.")]
    ClaimedByOtherCommunity(CommunityId),

    #[error("A report about you is for others to decide.")]
    OwnCase,
    #[error("The site's moderators have decided this case.")]
    DecidedBySite,
    #[error("There is no report {0}.")]
    NoSuchReport(Stamp),
    #[error("This case cannot be opened again: its target has been reported since.")]
    CaseSuperseded,
    #[error("There is no ranking named {0:?}.")]
    NoSuchRanking(String),
    #[error("The ranking `default` is built in. Give yours another name.")]
    BuiltInRanking,
    #[error("{feature} are off. The operator turns them on with {parameter}.")]
    FeatureOff { feature: &'static str, parameter: &'static str },
    #[error("An account may upload {megabytes} MB a day. There is room again at {until:.0}.")]
    UploadsSpent { megabytes: u64, until: Timestamp },
    #[error("Tweet {0} has no poll.")]
    NoPoll(TweetId),
    #[error("This poll has ended.")]
    PollEnded,
    #[error("You have voted for option {0} already, and a vote cannot be changed.")]
    VotedAlready(u8),
    #[error("There is no tweet {0}.")]
    NoSuchTweet(TweetId),
    #[error("You cannot {action} tweet {tweet}: {reason}.")]
    TweetHidden { action: &'static str, tweet: TweetId, reason: Reason },
    #[error("Reply to this conversation is not allowed because its author has limited who may reply.")]
    RepliesLimited,
    #[error("Only the author of a conversation's first tweet can hide a reply in it.")]
    NotEntitledToHide,
    #[error("Only its author or a moderator can delete a tweet.")]
    NotAuthor,
    #[error("Only its author or a service can edit a tweet.")]
    NotEntitledToEdit,
    #[error("A tweet can be edited for {minutes} minutes after it is posted.")]
    TooLateToEdit { minutes: i64 },
    #[error("A tweet can be edited {} times.", Tweet::MOST_OWN_EDITS)]
    NoEditsLeft,
    #[error("Only one of your own tweets can be pinned, and not a retweet.")]
    NotEntitledToPin,
    #[error("This idempotency key was used for a different tweet.")]
    IdempotencyKeyReused,
    #[error("This `{field}` belongs to tweet {tweet}, which differs.")]
    ClaimedByOtherTweet { field: &'static str, tweet: TweetId },
    #[error("This `external_id` belongs to tweet {0}, which was deleted.")]
    ClaimedByDeletedTweet(TweetId),

    #[error("The {channel} channel is off. The operator turns it on with {parameter}.")]
    ChannelOff { channel: &'static str, parameter: &'static str },
    #[error("Too many codes have been asked for. Try again at {until:.3}.")]
    TooManyCodes { until: Timestamp },
    #[error("An account has at most {most} devices. Remove one.")]
    TooManyDevices { most: usize },
    #[error("This link is not for an address that gets notifications.")]
    UnknownLink,

    /// Its message is for the log.
    #[error(transparent)]
    Failed(flockline_store::Error),
}

impl From<flockline_store::Error> for Refusal {
    fn from(error: flockline_store::Error) -> Self {
        match error {
            flockline_store::Error::Stopped(overrun) => overrun.into(),
            error => Self::Failed(error),
        }
    }
}

impl From<Overrun> for Refusal {
    fn from(overrun: Overrun) -> Self {
        match overrun {
            Overrun::Budget => Self::OverBudget,
            Overrun::Allowance { until } => Self::AllowanceSpent { until },
        }
    }
}

impl From<Malformed> for Refusal {
    fn from(error: Malformed) -> Self {
        Self::Failed(error.into())
    }
}

/// What is wrong with a command. `what` names the value at fault.
#[derive(Debug, thiserror::Error)]
pub enum Invalid {
    #[error("{what} must be 1 to {most} bytes long, without control characters.")]
    Key { what: String, most: usize },
    #[error("{what} has {length} characters; the most is {most}.")]
    TooLong { what: String, length: usize, most: usize },
    #[error("{what} must be an http or https URL of at most {most} bytes.")]
    Url { what: String, most: usize },
    #[error("{what} must be one plain email address in ASCII, such as ada@example.com.")]
    EmailAddress { what: String },
    #[error("{what} must be a phone number in E.164 form, such as +15555550100.")]
    PhoneNumber { what: String },
    #[error("`custom` must be a JSON object.")]
    CustomNotAnObject,
    #[error("`custom` is not valid: {0}.")]
    CustomMalformed(serde_json::Error),
    #[error("`custom` has {size} bytes; the most is {most}.")]
    CustomTooLarge { size: usize, most: usize },

    #[error("`username` is not valid: {0}.")]
    Username(#[from] UsernameRule),
    #[error("`name` must be one line, without control characters.")]
    NameNotOneLine,
    #[error("You cannot {action} yourself.")]
    Oneself { action: &'static str },

    #[error("The tweet is empty: it needs `text` or `media`.")]
    EmptyTweet,
    #[error("`text` is not valid: {0}.")]
    Text(flockline_text::InvalidText),
    #[error("`media` has {count} items; the most is {most}.")]
    TooManyMedia { count: usize, most: usize },
    #[error("`category` is not valid: {0}.")]
    Category(#[from] InvalidCategory),
    #[error("An edit needs `text`, `media` or `custom`.")]
    EmptyEdit,
    #[error("An edit cannot change {0}.")]
    NotEditable(&'static str),
    #[error("`reply_settings` cannot be set on a reply: the conversation's first tweet decides.")]
    ReplySettingsOnReply,
    #[error("`share_with_followers` is for a post to a community that is no reply.")]
    SharingWithFollowers,
    #[error("A reply is in its parent's community, if any. Leave `community_id` out.")]
    ReplyInOtherCommunity,
    #[error("{what} must be one line that is not blank, without control characters.")]
    Title { what: String },
    #[error("`tag` must be one hashtag, with or without its #.")]
    Hashtag,
    #[error("`members` has {count} items; the most is {most}.")]
    TooManyMembers { count: usize, most: usize },
    #[error("`phrase` is not valid: {0}.")]
    Phrase(#[from] flockline_text::InvalidKeyword),
    #[error("A ranking's name is 1 to {most} letters, digits, underscores or hyphens.")]
    RankingName { most: usize },
    #[error("`score` is not valid: {0}.")]
    Formula(#[from] flockline_model::ranking::InvalidFormula),
    #[error("`{what}` has {count} items; the most is {most}.")]
    TooManyItems { what: &'static str, count: usize, most: usize },
    #[error("`trend_name` is not valid: {0}.")]
    TrendName(flockline_text::InvalidKeyword),
    #[error(transparent)]
    Upload(#[from] crate::uploads::Fault),
    #[error("A poll needs {0}.")]
    Poll(&'static str),
    #[error("`position` must be from 1 to {0}.")]
    Position(usize),
    #[error("`expires_at` must lie in the future.")]
    Expiry,
    #[error("`pinned_tweet_id` must be a tweet's id, or \"\" for none.")]
    Pin,
    #[error("`created_at` must lie between the start of 2006 and now.")]
    CreatedAt,
    #[error("`lang` must be a language code, such as `en` or `zh-TW`.")]
    Language,
    #[error("`country_codes` holds {0:?}, which is not a two-letter code.")]
    CountryCode(String),

    #[error("`token` must be 1 to {most} {digits}.")]
    DeviceToken { most: usize, digits: &'static str },
    #[error("The code is wrong.")]
    WrongCode,
    #[error("Mail to `address` has bounced or been reported as spam in the last {days} days. Use another.")]
    Suppressed { days: i64 },
    #[error("No code is waiting: it has expired or was tried too often. Ask for a new one.")]
    NoCode,
}

#[derive(Debug, thiserror::Error)]
#[error("a username is 1 to 15 letters, digits or underscores")]
pub struct UsernameRule;
