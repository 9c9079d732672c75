//! Feeds that are not people: lists, communities and followed hashtags.

mod communities;
mod hashtags;
mod keeping;
mod lists;
mod staff;
mod timelines;
mod units;
