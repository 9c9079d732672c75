use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    #[error("it does not exist")]
    NotFound,
    #[error("it was deleted")]
    Deleted,
    #[error("the account is suspended")]
    AuthorSuspended,
    #[error("the tweet is withheld in your country")]
    TweetWithheld,
    #[error("the account is withheld in your country")]
    AuthorWithheld,
    #[error("you block the account")]
    Blocking,
    #[error("the account blocks you")]
    BlockedBy,
    #[error("you mute the account")]
    Muting,
    #[error("the account is protected")]
    Protected,
    #[error("it is for the members of a community")]
    MembersOnly,
    #[error("the list is private")]
    PrivateList,
    #[error("its author is not on the list")]
    NotListed,
    #[error("it stays in the community that it was posted to")]
    StaysInCommunity,
    #[error("it has a word that you mute")]
    MutedWord,
    #[error("you follow its author without their retweets")]
    RetweetsOff,
    #[error("you do not follow its author")]
    NotFollowing,
    #[error("it replies to an account that you do not follow")]
    ReplyToStranger,
    /// A fact was missing. Seeing this is a bug, but a safe one.
    #[error("its visibility could not be decided")]
    Undecided,
}
