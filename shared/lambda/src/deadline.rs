use std::time::Duration;

use flockline_store::{Error, Result};

/// Kept back from the deadline for the answer, without which the whole batch would come again.
pub(crate) const ANSWER_TIME: Duration = Duration::from_secs(1);

pub(crate) async fn within(time: Duration, work: impl Future<Output = Result<()>>) -> Result<()> {
    tokio::time::timeout(time, work).await.map_err(|_| Error::late("a job"))?
}
