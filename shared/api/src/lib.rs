//! Flockline's HTTP API as its functions share it: who is calling, what they ask, and the X API v2 answers.
//!
//! Every read takes four steps. A [`Source`] **selects** entries; a [`Reader`] **hydrates** them in batches,
//! **filters** them by the visibility rules, and **presents** what is left.

mod document;
mod page;
mod present;
mod problem;
mod reader;
mod request;
mod service;
mod wire;

pub use document::document;
pub use page::{ListSource, Page, Source};
pub use problem::{Problem, Result};
pub use reader::Reader;
pub use request::*;
pub use service::{Routes, service};
pub use wire::*;
