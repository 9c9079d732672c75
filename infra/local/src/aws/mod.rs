//! The client side of DynamoDB and SQS: what the local stack and its functions reach them through.

mod calls;
mod config;
mod keys;
mod queue;
mod reply;
mod shortcut;
mod table;
mod usage;

pub use calls::{Call, Interceptor, MeteredConnector};
pub use config::Aws;
pub use keys::KeyLedger;
pub use queue::{Message, Queue, Queues};
pub use reply::Reply;
pub use shortcut::{Entrance, Shortcut};
pub use table::create_tables;
pub use usage::Usage;
