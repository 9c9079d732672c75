//! The status of each of the engine's refusals, and other words for those that HTTP has its own names for.

use axum::http::StatusCode;
use flockline_engine::use_case::WINDOW;
use flockline_engine::{Invalid, Refusal};
use flockline_model::visibility::Reason;

use crate::problem::Problem;

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        use Refusal::*;
        match refusal {
            Failed(error) => error.into(),

            Invalid(_) => Self::invalid(refusal),
            ForeignPageToken(token) => {
                Self::invalid_parameter("pagination_token", &token, "it is not a `next_token` of this list")
            }
            ForeignSyncToken(token) => {
                Self::invalid_parameter("sync_token", &token, "it is not one of this timeline's")
            }
            SyncTokenWithBounds(token) => Self::invalid_parameter(
                "sync_token",
                &token,
                "it cannot be combined with a page token, an id or a time",
            ),

            NoSuchAccount(_)
            | NoSuchSubject(_)
            | AccountGone
            | NoSuchTweet(_)
            | NoSuchRequest(_)
            | NoSuchReport(_)
            | NoSuchList(_)
            | NoSuchCommunity(_)
            | NoSuchRanking(_)
            | NoPoll(_)
            | UnknownLink
            | TweetHidden { reason: Reason::NotFound | Reason::Deleted, .. } => Self::not_found(refusal),

            NoAccount => Self::forbidden(format!("{refusal} Create it with POST /2/users.")),
            NotOwnAccount { own } => Self::forbidden(format!("The id in the path must be your own, {own}.")),
            NeedsModerator => Self::forbidden("This route needs a moderator's token."),
            Suspended
            | NeedsService(_)
            | Blocked
            | TooManyFollows { .. }
            | NotFollowing
            | TweetHidden { .. }
            | RequesterIsFull(_)
            | RepliesLimited
            | BlockedFromAdding
            | ListHidden { .. }
            | NotListOwner
            | NotFollowingList
            | NotAMember(_)
            | NeedsOffice(_)
            | ByInvitation
            | Banned
            | OwnCase
            | DecidedBySite
            | NotEntitledToHide
            | NotAuthor
            | NotEntitledToEdit
            | TooLateToEdit { .. }
            | NoEditsLeft
            | NotEntitledToPin
            | NotEntitledToErase
            | FeatureOff { .. }
            | PollEnded
            | ChannelOff { .. } => Self::forbidden(refusal),

            UsernameTaken(_)
            | ClaimedByOtherTweet { .. }
            | ClaimedByDeletedTweet(_)
            | TooManyMutedWords { .. }
            | CaseSuperseded
            | TooMany { .. }
            | LastAdmin
            | BuiltInRanking
            | VotedAlready(_)
            | StaysMembersOnly
            | ClaimedByOtherCommunity(_)
            | TooManyDevices { .. } => Self::conflict(refusal),
            IdempotencyKeyReused => Self::new(
                StatusCode::UNPROCESSABLE_ENTITY,
                "This Idempotency-Key was used for a different body.",
            ),
            OverBudget => Self::new(StatusCode::UNPROCESSABLE_ENTITY, refusal),

            AllowanceSpent { until } | UploadsSpent { until, .. } => {
                Self::new(StatusCode::TOO_MANY_REQUESTS, refusal).until(until)
            }
            TooManyCodes { .. } => Self::new(StatusCode::TOO_MANY_REQUESTS, refusal),
            RateLimited { limit } => Self::new(
                StatusCode::TOO_MANY_REQUESTS,
                format!(
                    "This route takes {limit} requests in {} minutes from one account.",
                    WINDOW.as_mins()
                ),
            ),
        }
    }
}

impl From<Invalid> for Problem {
    fn from(fault: Invalid) -> Self {
        Self::invalid(fault)
    }
}
