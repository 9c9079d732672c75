//! What joins Flockline's handlers to the Lambda runtime: one adapter for each kind of event.

mod backlog;
mod deadline;
mod environment;
mod handler;
#[cfg(feature = "http")]
mod http;
mod metrics;
mod queue;
mod released;
mod runtime;

pub use backlog::Backlog;
pub use environment::Environment;
pub use handler::Handler;
pub use lambda_runtime::Error;
pub use metrics::Metrics;
pub use runtime::run;
