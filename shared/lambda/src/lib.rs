//! What joins Flockline's handlers to the Lambda runtime: one adapter for each kind of event.

mod backlog;
mod environment;
mod handler;
mod http;
mod metrics;
mod queue;
mod runtime;

pub use backlog::Backlog;
pub use environment::Environment;
pub use handler::Handler;
pub use lambda_runtime::Error;
pub use metrics::Metrics;
pub use runtime::run;
