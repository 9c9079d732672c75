//! Writing tweets, and finding them by name.

mod delete;
mod draft;
mod edit;
mod history;
mod lookup;
mod mentions;
mod mint;
mod place;
mod post;
mod retweet;
pub(crate) mod target;

pub use delete::delete;
pub(crate) use draft::LONGEST_ALT_TEXT;
pub use draft::{Import, NewTweet};
pub use edit::{TweetChanges, edit};
pub use history::history;
pub use lookup::{look_up, look_up_by_external_id};
pub use post::post;
pub use retweet::{import_retweet, retweet, unretweet};
