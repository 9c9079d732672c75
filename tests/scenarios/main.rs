//! Black-box scenarios: the real handlers, driven over HTTP, on the embedded DynamoDB and SQS.

#![expect(clippy::unwrap_used, reason = "the helpers fail a test by panicking, as the tests do")]

mod app;
mod client;
mod command;
mod gateway;
mod import;
mod local_stack;
mod queues;
mod template;
