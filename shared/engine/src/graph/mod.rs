//! Follows, mutes and blocks.

mod follow;
pub mod followers;
mod hide;
mod listing;
mod other;

pub use flockline_store::graph::Listing;
pub use follow::{NewFollow, Outcome, follow, unfollow};
pub use hide::{block, mute, unblock, unmute};
pub use listing::list;
pub(crate) use other::must_be_other;
