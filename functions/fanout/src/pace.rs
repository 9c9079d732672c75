use std::time::Duration;

use flockline_store::{Result, map};
use tokio::time::{Instant, sleep_until};

const WRITES_AT_ONCE: usize = 32;
/// For one invocation. With the template's default of four, bulk work leaves about a seventh of a new table's
/// 4,000 write units a second to everyone else.
const BULK_WRITES_PER_SECOND: u32 = 700;

#[derive(Clone, Copy)]
pub enum Pace {
    Full,
    /// Held back since this moment, so that a large audience does not get the table throttled for the small ones.
    Bulk(Instant),
}

impl Pace {
    pub fn bulk() -> Self {
        Self::Bulk(Instant::now())
    }

    /// Runs every write, and only then reports the first error. `done_before` have already used up their turns.
    pub async fn run<T>(
        self,
        writes: Vec<impl Future<Output = Result<T>>>,
        done_before: usize,
    ) -> Result<Vec<T>> {
        self.wait_for(done_before).await;
        let paced = writes.into_iter().zip(done_before..).map(|(write, turn)| async move {
            self.wait_for(turn).await;
            Ok(write.await)
        });
        map(WRITES_AT_ONCE, paced).await?.into_iter().collect()
    }

    async fn wait_for(self, turn: usize) {
        if let Self::Bulk(start) = self {
            sleep_until(start + Duration::from_secs(turn as u64) / BULK_WRITES_PER_SECOND).await;
        }
    }
}
