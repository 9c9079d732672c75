//! An account's life, from signing up to erasure.

mod create;
mod edit;
mod erase;
mod lookup;
mod profile;

pub use create::{SignUp, create};
pub use edit::edit;
pub(crate) use erase::begin_erasure;
pub use erase::erase;
pub use lookup::{Wanted, look_up};
pub use profile::{LONGEST_DESCRIPTION, LONGEST_NAME, ProfileChanges, Username};
