//! Extractors. Each turns bad input into a [`Problem`](crate::Problem) that names the cause.

pub(crate) mod acting;
mod body;
pub mod describe;
mod paging;
mod parameter;
pub(crate) mod path;
mod query;
pub(crate) mod rate_limit;
mod shape;
mod why;

pub use acting::Acting;
pub use body::{Body, id_or_number, ids_or_numbers};
pub use paging::{Bounds, Excluded, Paging};
pub use parameter::{Parameter, RawQuery};
pub use path::Path;
pub use query::{FromQuery, Ids, Params};
pub use shape::{CommunityShape, ListShape, Shape};
pub use why::Why;
