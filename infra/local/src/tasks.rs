use std::time::Duration;

use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// Everything that a stack runs in the background, so that none of it outlives the stack.
#[derive(Clone, Default)]
pub struct Tasks {
    tracker: TaskTracker,
    stopping: CancellationToken,
    aborted: CancellationToken,
}

impl Tasks {
    /// Runs a piece of work, which [`stop`](Self::stop) waits for. It gives `None` if it was aborted.
    pub fn spawn<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> JoinHandle<Option<T>> {
        self.tracker.spawn(self.aborted.clone().run_until_cancelled_owned(work))
    }

    /// Runs a loop that looks for work, which [`stop`](Self::stop) interrupts.
    pub fn spawn_loop(&self, endless: impl Future<Output = ()> + Send + 'static) {
        self.spawn(self.stopping.clone().run_until_cancelled_owned(endless));
    }

    pub fn stopping(&self) -> impl Future<Output = ()> + use<> {
        self.stopping.clone().cancelled_owned()
    }

    pub async fn stop(&self, patience: Duration) {
        self.stopping.cancel();
        self.tracker.close();
        if tokio::time::timeout(patience, self.tracker.wait()).await.is_err() {
            tracing::warn!("stopping with work under way");
        }
    }

    pub fn abort(&self) {
        self.aborted.cancel();
        self.stopping.cancel();
    }

    /// A task is polled once more after an abort, and may take it for a stop.
    pub fn is_aborted(&self) -> bool {
        self.aborted.is_cancelled()
    }
}
