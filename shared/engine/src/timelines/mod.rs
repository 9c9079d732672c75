//! Lists of tweets: newest first, or [`ranked`].

pub mod home;
pub mod ranked;
pub mod references;
mod request;
pub mod user;

pub use request::TimelineRequest;

/// Queries that one page may spend on reading on, beyond the first of each list.
const QUERY_BUDGET: usize = 40;
