//! The inbox, and what an account says about being notified. The sending is `notify`'s.

mod channels;
pub mod contacts;
pub mod devices;
pub mod inbox;
pub mod notifying;
pub mod settings;
