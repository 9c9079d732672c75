//! Search, and the searches that are made for a reader: Discover and suggestions.

mod circle;
mod counts;
mod discover;
mod matches;
mod people;
mod relevancy;
mod resolve;
mod suggestions;
mod tweets;

pub use counts::{Bucket, Volume, count_recent};
pub use discover::{Discovery, Why, discover};
pub(crate) use discover::{Sampling, sample_of_discover};
use jiff::SignedDuration;
pub use people::people;
pub use suggestions::suggest_accounts;
pub use tweets::{Order, Search, all, recent};

const WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);
const QUERIES_AT_ONCE: usize = 32;
