use std::thread::{self, JoinHandle};

use anyhow::Result;
use axum::Router;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::aws::Shortcut;
use crate::net;

/// A server on a thread of its own, because SQLite blocks the thread that calls it.
pub struct Server {
    pub url: String,
    stop: CancellationToken,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    pub fn spawn<Serving: Future<Output = Result<()>>>(
        name: &'static str,
        listener: TcpListener,
        serve: impl FnOnce(TcpListener) -> Serving + Send + 'static,
    ) -> Result<Self> {
        let url = format!("http://{}", net::reachable(listener.local_addr()?));
        let listener = listener.into_std()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let stop = CancellationToken::new();
        let stopped = stop.clone();
        let thread = thread::Builder::new().name(name.to_owned()).spawn(move || {
            let serving = async { serve(TcpListener::from_std(listener)?).await };
            if let Some(Err(error)) = runtime.block_on(stopped.run_until_cancelled(serving)) {
                tracing::error!("the {name} emulator stopped: {error:#}");
            }
        })?;
        Ok(Self { url, stop, thread: Some(thread) })
    }

    /// It is served on the callers' runtime, so that no call has to wake another thread.
    pub fn shortcut(&self, router: Router) -> Shortcut {
        let (shortcut, entrance) = Shortcut::to(&self.url);
        tokio::spawn(self.stop.clone().run_until_cancelled_owned(entrance.serve(router)));
        shortcut
    }
}

impl Drop for Server {
    /// Waits for the thread, so that its files are closed before anyone else may open the data folder.
    fn drop(&mut self) {
        self.stop.cancel();
        if let Some(Err(_)) = self.thread.take().map(JoinHandle::join) {
            tracing::error!("the emulator at {} panicked", self.url);
        }
    }
}
