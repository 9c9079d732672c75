//! What Flockline knows and decides, with no I/O and no AWS.

mod account;
pub mod allowance;
mod category;
mod clock;
pub mod community;
mod connection_id;
pub mod contacts;
mod edge;
mod entry;
mod event;
mod facts;
mod id;
mod job;
mod list;
pub mod merge;
pub mod moderation;
mod muted_word;
mod notification;
mod outlook;
mod poll;
pub mod ranking;
mod record;
mod released;
mod reply_settings;
mod settings;
mod signature;
pub mod socket;
mod source;
mod ties;
pub mod timeline;
pub mod token;
pub mod trends;
mod tweet;
pub mod upload;
pub mod visibility;
mod window;

pub use account::{Account, AccountCounts, Profile, Reach, Standing, is_valid_username};
pub use category::{CategoryTag, InvalidCategory, check_category};
pub use clock::Clock;
pub use edge::{Edge, FollowerShard};
pub use entry::{Entry, EntryKind, Malformed, Via};
pub use event::{Action, Event, Origin};
pub use facts::{Fact, Facts};
pub use id::{CommunityId, InvalidId, ListId, Stamp, TweetId, UploadId, UserId};
pub use job::{
    Counted, EraseJob, FanoutJob, ForeignJob, IngestJob, Job, NotifyJob, PushJob, Queue, TallyJob, Tidings,
};
pub use list::List;
pub use muted_word::MutedWord;
pub use notification::{Fan, Notification, NotificationKind};
pub use outlook::{Outlook, Subscriptions};
pub use poll::{Poll, Votes};
pub use record::Stored;
pub use released::*;
pub use reply_settings::ReplySettings;
pub use settings::{ClaimRule, InvalidSetting, Settings, Variables};
pub use signature::Signature;
pub use source::{Source, TagId};
pub use ties::{Bucket, Ties};
pub use tweet::{Entity, EntityKind, Media, MediaKind, Tweet, TweetCounts, TweetRef, ViewerState};
pub use window::Window;

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2006);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
