//! What joins Flockline's handlers to the Lambda runtime.

mod environment;
mod handler;

pub use environment::Environment;
pub use handler::Handler;
pub use lambda_runtime::Error;
