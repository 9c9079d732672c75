//! Extractors. Each turns bad input into a [`Problem`](crate::Problem) that names the cause.

mod body;
mod caller;
pub mod check;
mod paging;
mod query;
pub(crate) mod rate_limit;
mod shape;

pub use body::{Body, Path};
pub use caller::Caller;
pub use paging::{Bounds, Exclude, Paging};
pub use query::{FromQuery, Ids, Params, RawQuery, describe};
pub use shape::Shape;
