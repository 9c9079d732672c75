//! The local stack.
//!
//! A [`Stack`] is `template.yaml` run in one process: the handlers that Lambda would run, calling DynamoDB and
//! SQS emulators through the real SDK, behind a stand-in for API Gateway.

mod aws;
mod data;
mod demo;
mod emulators;
mod gateway;
mod lambda;
mod log;
mod net;
mod openapi;
mod serve;
mod stack;
mod tasks;

pub use aws::{Call, Interceptor, Message, Reply, Usage};
pub use gateway::Direct;
pub use lambda::Limits;
pub use log::log_to;
pub use openapi::{all_routers, openapi, routers};
pub use serve::Serve;
pub use stack::{Options, Overrides, Stack};
