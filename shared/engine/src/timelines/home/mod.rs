//! The home timeline: pages by id, and polls by order of arrival. A list's and a community's are read the same way.

mod explain;
mod field;
mod mending;
mod page;
mod parents;
mod place;
mod poll;
mod repeats;
mod source;
mod uncached;

pub(crate) use explain::explain_to;
pub use explain::{Explanation, Placement, explain};
pub(crate) use field::Field;
pub use page::{HomePage, page};
pub use poll::poll;
