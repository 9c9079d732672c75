//! Protected accounts, control over one's own feed and threads, and moderation.

mod keeping;
mod leaks;
mod muted_words;
mod own_feed;
mod protected;
mod races;
pub mod reports;
mod units;
