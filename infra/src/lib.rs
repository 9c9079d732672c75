//! The `flockline` command, and the local stack as a library.
//!
//! A [`Stack`] is `template.yaml` run in one process: the handlers that Lambda would run, calling DynamoDB and
//! SQS emulators through the real SDK, behind a stand-in for API Gateway.

mod aws;
mod client;
pub mod cost;
mod data;
mod demo;
mod emulators;
mod gateway;
pub mod import;
mod lambda;
mod log;
mod net;
mod openapi;
pub mod ops;
pub mod serve;
mod stack;
mod tasks;
pub mod template;

pub use aws::{Call, Interceptor, Message, Reply, Usage};
pub use log::log_to;
pub use openapi::{openapi, routers};
pub use stack::{Options, Stack};
