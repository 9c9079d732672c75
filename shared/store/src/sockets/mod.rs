//! The Sockets table. API Gateway closes a socket after two hours and may never say so, so every row expires.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `ticket#digest` | `ticket` | a [`Holder`](flockline_model::socket::Holder) |
//! | `connection#id` | `connection` | a [`Connection`](flockline_model::socket::Connection) |
//! | `account#id` | `connections` | `open`: a set of connection ids |
//! | a topic, and for a feed perhaps a shard | subscription key, then connection id | nothing more |
//! | `load#topic` | `load` | `listeners`: how many have joined lately |

pub mod connections;
pub mod listeners;
pub mod tickets;

use jiff::SignedDuration;

use crate::Store;

const LIFETIME: SignedDuration = SignedDuration::from_mins(125);

fn expiry(store: &Store) -> i64 {
    (store.now() + LIFETIME).as_second()
}

/// The last second at which a socket that opens now may come back, and find its home still cached.
pub(crate) fn latest_return(store: &Store) -> i64 {
    expiry(store) + store.settings.active_period.as_secs()
}
