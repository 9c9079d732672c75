//! The inbox, and what an account says about being notified. The sending is `notify`'s.

mod channels;
pub mod contacts;
pub mod custom;
pub mod devices;
pub mod groups;
pub mod inbox;
pub mod notifying;
pub mod settings;
