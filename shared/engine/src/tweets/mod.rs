//! Writing tweets, and finding them by name.

mod delete;
mod draft;
mod lookup;
mod mint;
mod post;
mod retweet;
pub(crate) mod target;

pub use delete::delete;
pub use draft::{Import, NewTweet};
pub use lookup::{look_up, look_up_by_external_id};
pub use post::post;
pub use retweet::{retweet, unretweet};
