//! Muting what is said, rather than who says it.

pub mod conversations;
pub mod words;
