//! Pictures and films that accounts upload.

mod cleaning;
mod keeping;
mod sending;
