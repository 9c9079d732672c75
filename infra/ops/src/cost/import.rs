//! About what an import costs, once.

use anyhow::Result;

use super::bill::{Bill, Prices};
use super::usage::{DAYS, Units, Usage, Workload};

/// Write units, with their counting. They are rounded up from those of an import of the sample graph.
const ACCOUNT: f64 = 20.0;
const RELATION: f64 = 20.0;

#[derive(Clone, Copy, Default)]
pub struct Imported {
    pub accounts: u64,
    /// Follows, memberships and likes.
    pub relations: u64,
    pub posts: u64,
    /// By all the posts together.
    pub followers_reached: u64,
    pub uploaded_bytes: u64,
}

impl Imported {
    /// Without storage, which is billed by the month.
    pub fn dollars(self) -> Result<f64> {
        let (prices, units): (Prices, Units) =
            (serde_norway::from_str(super::PRICES)?, serde_json::from_str(super::UNITS)?);
        let [accounts, relations, posts, reached] =
            [self.accounts, self.relations, self.posts, self.followers_reached].map(|it| it as f64);
        let posting =
            Workload { posts: posts / DAYS, followers: reached / posts.max(1.0), ..Workload::default() };
        let mut usage = Usage::of(&posting, &units);
        usage.write_units += ACCOUNT * accounts + RELATION * relations;
        usage.api_requests += accounts + relations;
        usage.queue_requests += 6.0 * relations;
        let idle = Bill::new(&Usage::of(&Workload::default(), &units), &prices);
        Ok(Bill::new(&usage, &prices).total() - idle.total())
    }
}
