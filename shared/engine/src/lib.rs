//! What Flockline does, whatever carries the request.
//!
//! A use case is a function that takes an [`Actor`] and a command, and returns a value or a [`Refusal`]. The only
//! way to an actor is [`Actor::admit`], which applies the use case's limit and budget in [`use_case`]. Those that show
//! tweets or accounts share the steps in [`read`].

pub mod accounts;
mod actor;
pub mod bookmarks;
mod budget;
pub mod check;
pub mod clicks;
pub mod communities;
pub mod graph;
pub mod hashtags;
pub mod impressions;
pub mod likes;
pub mod lists;
pub mod moderation;
pub mod mutes;
mod naming;
pub mod notifications;
pub mod operator;
pub mod polls;
pub mod rankings;
pub mod read;
mod refusal;
pub mod search;
pub mod sockets;
pub mod threads;
pub mod tickets;
pub mod timelines;
pub mod trends;
pub mod tweets;
pub mod uploads;
pub mod use_case;

pub use actor::{Actor, Admission, Identity};
pub use budget::Budget;
pub use flockline_store::limits::RateLimit;
pub use naming::{AccountName, Naming};
pub use refusal::{Invalid, Refusal, Result, UsernameRule};

/// A try at a write is lost to another request by the same caller, or to a clash of random ids or names.
const TRIES: usize = 4;
