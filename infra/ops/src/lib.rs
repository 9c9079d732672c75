//! The operator's tools: the commands that load, inspect, repair and price a stack, local or deployed.
//!
//! They reach a stack from outside, by its API and its tables, and so depend on no function's code.

pub mod client;
mod commands;
mod cost;
mod deployed;
mod endpoints;
mod export_header;
mod import;
mod signed;
mod site;

pub use commands::{Consumer, Operation};
pub use cost::Cost;
pub use endpoints::{Endpoints, plain_connector};
pub use import::Import;
pub use site::Target;
