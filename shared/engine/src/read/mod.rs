//! Every read takes four steps. A [`Source`] or a [`Ranker`] **selects** candidates. A [`Reader`] **hydrates** them
//! in batches, **filters** them by the visibility rules, and **expands** what is left into a [`Found`].

mod expand;
mod extras;
mod found;
mod latest_replies;
mod muted_words;
mod page;
mod ranked;
mod reader;
mod request;
mod subscriptions;

pub use found::{Found, Link, Name, Related, Relation, ShownAccount, ShownPoll, ShownTweet, Unavailable};
pub use page::{ListSource, Page, Source};
pub use ranked::{Candidate, Ranker, take_visible};
pub use reader::Reader;
pub use request::{Category, Exclude, Expansions, PageRequest};
