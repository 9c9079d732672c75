//! The embedded DynamoDB and SQS, served over HTTP like the real ones, and by shortcuts.

mod dynamodb;
mod journal;
pub mod messaging;
mod sqs;

use std::net::{IpAddr, SocketAddr};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use axum::Router;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use self::sqs::DurableSqs;
use crate::aws::{Endpoints, Shortcut};
use crate::data::Data;
use crate::net;
use crate::template::Template;

/// Both stop when this is dropped.
pub struct Emulators {
    dynamodb: Server,
    sqs: Server,
    queues: DurableSqs,
    pub shortcuts: [Shortcut; 2],
}

impl Emulators {
    pub fn start(host: IpAddr, data: &Data, template: &Template) -> Result<Self> {
        let database = dynamodb::open(data)?;
        let listener = net::listen(SocketAddr::new(host, 0))?;
        let items = dynamodb::router(database.clone());
        let dynamodb = Server::spawn("dynamodb", listener, |listener| dynamodb::serve(listener, database))?;

        let listener = net::listen(SocketAddr::new(host, 0))?;
        let queues = DurableSqs::open(net::reachable(listener.local_addr()?), data, template)?;
        let router = queues.router();
        let sqs =
            Server::spawn("sqs", listener, |listener| async { Ok(axum::serve(listener, router).await?) })?;
        let shortcuts = [dynamodb.shortcut(items), sqs.shortcut(queues.router())];
        Ok(Self { dynamodb, sqs, queues, shortcuts })
    }

    pub fn endpoints(&self, messaging: String) -> Endpoints {
        Endpoints { dynamodb: self.dynamodb.url.clone(), sqs: self.sqs.url.clone(), messaging }
    }

    /// Puts back the messages that the last run left. Their queues must exist by now.
    pub async fn restore_messages(&self) -> Result<()> {
        self.queues.restore().await
    }
}

/// A server on a thread of its own, because SQLite blocks the thread that calls it.
struct Server {
    url: String,
    stop: CancellationToken,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    fn spawn<Serving: Future<Output = Result<()>>>(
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
    fn shortcut(&self, router: Router) -> Shortcut {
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
