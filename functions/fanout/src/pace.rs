use std::time::Duration;

use flockline_store::{Result, each};
use tokio::time::{Instant, sleep_until};

const WRITES_AT_ONCE: usize = 32;
/// For one invocation. With the template's default of four, bulk work leaves about a seventh of a new table's
/// 4,000 write units a second to everyone else.
const BULK_WRITES_PER_SECOND: u32 = 700;

#[derive(Clone, Copy)]
pub enum Pace {
    Full,
    /// Held back, so that a large audience does not get the table throttled for the small ones.
    Bulk,
}

impl Pace {
    pub async fn run(self, writes: Vec<impl Future<Output = Result<()>>>) -> Result<()> {
        let interval = match self {
            Self::Full => return each(WRITES_AT_ONCE, writes).await,
            Self::Bulk => Duration::from_secs(1) / BULK_WRITES_PER_SECOND,
        };
        let start = Instant::now();
        let paced = writes.into_iter().zip(0..).map(|(write, turn)| async move {
            sleep_until(start + interval * turn).await;
            write.await
        });
        each(WRITES_AT_ONCE, paced).await
    }
}
