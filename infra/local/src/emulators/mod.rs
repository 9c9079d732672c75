//! The embedded DynamoDB and SQS, served over HTTP like the real ones, and by shortcuts.

mod dynamodb;
mod journal;
pub mod messaging;
pub mod s3;
mod server;
mod sqs;

use std::net::{IpAddr, SocketAddr};

use anyhow::Result;
use flockline_ops::Endpoints;
use flockline_template::Template;

use self::server::Server;
use self::sqs::DurableSqs;
use crate::aws::Shortcut;
use crate::data::Data;
use crate::net;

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
