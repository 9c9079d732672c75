//! What joins Flockline's handlers to the Lambda runtime: one adapter for each kind of event.

mod environment;
mod handler;
mod http;
mod metrics;
mod queue;
mod runtime;

pub use environment::Environment;
pub use handler::Handler;
pub use lambda_runtime::Error;
pub use metrics::Metrics;
pub use queue::Backlog;
pub use runtime::run;
