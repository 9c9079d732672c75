//! What the scenarios, the simulation and the benchmark share: a stack for each test, and clients of it.

#![expect(clippy::unwrap_used, reason = "the helpers fail a test by panicking, as the tests do")]

mod app;
mod client;
mod gate;
mod guard;
mod large;
mod notifications;
pub mod pictures;
mod safety;
mod server;
mod socket;
mod sources;
mod user;

pub use app::{Item, TestApp, in_folder, owned, template};
pub use client::{Client, Response};
pub use gate::Gate;
pub use guard::{Guard, Roles, roles};
pub use large::{largest_profile, largest_tweet};
pub use notifications::{ADDRESS, NUMBER, code_in, column};
pub use server::Server;
pub use socket::Socket;
pub use sources::Group;
pub use user::{Tweet, User, tweets_in};
