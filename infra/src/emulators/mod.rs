//! The embedded DynamoDB and SQS, served over HTTP like the real ones.

mod dynamodb;
mod journal;
pub mod messaging;
mod sqs;

use std::net::{IpAddr, SocketAddr};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use self::sqs::DurableSqs;
use crate::aws::{Endpoints, Entrance, Shortcut};
use crate::data::Data;
use crate::net;
use crate::template::Template;

/// Both stop when this is dropped.
pub struct Emulators {
    dynamodb: Server,
    sqs: Server,
    queues: DurableSqs,
}

impl Emulators {
    pub fn start(host: IpAddr, data: &Data, template: &Template) -> Result<Self> {
        let database = dynamodb::open(data)?;
        let listener = net::listen(SocketAddr::new(host, 0))?;
        let dynamodb = Server::spawn("dynamodb", listener, |listener, entrance| {
            dynamodb::serve(listener, entrance, database)
        })?;

        let listener = net::listen(SocketAddr::new(host, 0))?;
        let queues = DurableSqs::open(net::reachable(listener.local_addr()?), data, template)?;
        let served = queues.clone();
        let sqs = Server::spawn("sqs", listener, |listener, entrance| served.serve(listener, entrance))?;
        Ok(Self { dynamodb, sqs, queues })
    }

    pub fn endpoints(&self, messaging: String) -> Endpoints {
        Endpoints { dynamodb: self.dynamodb.url.clone(), sqs: self.sqs.url.clone(), messaging }
    }

    pub fn shortcuts(&self) -> [Shortcut; 2] {
        [self.dynamodb.shortcut.clone(), self.sqs.shortcut.clone()]
    }

    /// Puts back the messages that the last run left. Their queues must exist by now.
    pub async fn restore_messages(&self) -> Result<()> {
        self.queues.restore().await
    }
}

/// A server on a thread of its own, because SQLite blocks the thread that calls it.
struct Server {
    url: String,
    shortcut: Shortcut,
    stop: CancellationToken,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    fn spawn<Serving: Future<Output = Result<()>>>(
        name: &'static str,
        listener: TcpListener,
        serve: impl FnOnce(TcpListener, Entrance) -> Serving + Send + 'static,
    ) -> Result<Self> {
        let url = format!("http://{}", net::reachable(listener.local_addr()?));
        let (shortcut, entrance) = Shortcut::to(&url);
        let listener = listener.into_std()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let stop = CancellationToken::new();
        let stopped = stop.clone();
        let thread = thread::Builder::new().name(name.to_owned()).spawn(move || {
            let serving = async { serve(TcpListener::from_std(listener)?, entrance).await };
            if let Some(Err(error)) = runtime.block_on(stopped.run_until_cancelled(serving)) {
                tracing::error!("the {name} emulator stopped: {error:#}");
            }
        })?;
        Ok(Self { url, shortcut, stop, thread: Some(thread) })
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
