//! The most that a request can cost, and the most that an account can.
//!
//! Every call that a use case makes passes its [`meter`], which stops reads at the use case's [`Budget`] and charges
//! the account's allowance. A page that would not [`fit`] is made shorter. What consumers will spend [`later`] is
//! charged at once.

mod fit;
pub(crate) mod later;
mod meter;
mod weight;

pub(crate) use meter::RequestMeter;
pub(crate) use weight::Weigh;

/// What a use case may spend on one try.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    pub calls: usize,
    /// Read units, with five for each write unit.
    pub units: usize,
    /// Of the answer.
    pub bytes: usize,
    /// Whether it grows with each author whose own timeline or feed must be read.
    pub grows: bool,
    /// Whether it changes something, and so is never stopped once it has begun to.
    pub writes: bool,
}

impl Budget {
    /// Lambda refuses an answer of over 6 MB.
    pub const PAGE: Self = Self { calls: 400, units: 5_000, bytes: 5_000_000, grows: false, writes: false };
    pub const HOME: Self = Self { grows: true, ..Self::PAGE };
    /// It reads several hundred tweets to rank them, however short the page.
    pub const DISCOVER: Self = Self { calls: 1_200, units: 16_000, ..Self::PAGE };
    pub const LOOKUP: Self = Self { units: 3_000, ..Self::PAGE };
    pub const WRITE: Self = Self { calls: 100, units: 2_000, bytes: 1_000_000, grows: false, writes: true };
    /// A hundred small writes.
    pub const BULK: Self = Self { calls: 1_500, units: 16_000, ..Self::WRITE };
    pub const SOCKET: Self = Self { writes: true, ..Self::HOME };

    /// With this many authors to read.
    pub fn for_authors(self, authors: usize) -> Self {
        let authors = if self.grows { authors } else { 0 };
        Self { calls: self.calls + 3 * authors, units: self.units + 4 * authors, ..self }
    }
}
