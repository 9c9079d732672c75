//! An account's data as records that can be written out, and read back into any stack with the same ids.
//!
//! Only what cannot be derived is kept. Counters, timelines, postings and celebrity are worked out again.

mod export;
mod record;
mod restore;
mod subscriptions;
mod uploads;

pub use export::{export, export_common};
pub use record::Record;
pub use restore::{Skipped, announce, restore};
pub use uploads::{Piece, Reassembly};
