//! The wire format of the X API v2. Extractors turn a request into the engine's actor and command, and a [`Shape`]
//! or a [`Problem`] turns what the engine returns into JSON. No rule of the product is here.

mod document;
mod problem;
mod refusal;
mod released;
mod render;
mod request;
mod service;
mod wire;

pub use document::document;
pub use problem::{Problem, Result};
pub use released::*;
pub use render::Render;
pub use request::*;
pub use service::{Routes, service};
pub use wire::*;
