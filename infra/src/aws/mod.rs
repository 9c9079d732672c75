//! The client side of DynamoDB and SQS: what the local stack and its functions reach them through.

mod calls;
mod config;
mod queue;
mod table;
mod usage;

pub use calls::{Call, Interceptor, Line, Reply};
pub use config::{Aws, Endpoints};
pub use queue::{Message, Queue, Queues};
pub use table::create_tables;
pub use usage::Usage;
