//! API Gateway's WebSocket API: sockets on the gateway's own port, and the management endpoint on another.

mod connection;
mod events;
mod management;
mod switchboard;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::routing::get;
use flockline_template::{SocketApi, Template};
use tokio::net::TcpListener;

use self::connection::Door;
use self::events::Routes;
pub use self::switchboard::Switchboard;
use crate::aws::{Entrance, Shortcut};
use crate::lambda::Lambda;
use crate::net;
use crate::tasks::Tasks;

/// API Gateway's limit, in either direction.
const MAX_MESSAGE_BYTES: usize = 128 * 1024;
/// Kept back from sockets, for HTTP clients, and for the functions' calls that take no shortcut.
const RESERVED_FILES: usize = 512;

/// Bound but not yet serving: the functions need its addresses, and it needs the functions.
pub struct Sockets {
    pub management_url: String,
    pub shortcut: Shortcut,
    management: TcpListener,
    entrance: Entrance,
}

impl Sockets {
    /// Replaces the template's two URLs. The management endpoint checks no credentials, so it listens where
    /// the emulators do.
    pub fn bind(gateway: SocketAddr, emulator_host: IpAddr, template: &mut Template) -> Result<Self> {
        let management = net::listen(SocketAddr::new(emulator_host, 0))?;
        let management_url = format!("http://{}", net::reachable(management.local_addr()?));
        let url = format!("ws://{}/{}", net::reachable(gateway), template.socket_api.stage);
        template.set_variable("SOCKET_URL", &url);
        template.set_variable("SOCKET_MANAGEMENT_URL", &management_url);
        let (shortcut, entrance) = Shortcut::to(&management_url);
        Ok(Self { management_url, shortcut, management, entrance })
    }

    /// Gives the route at which clients connect.
    pub fn start(self, api: &SocketApi, lambda: &Lambda, tasks: &Tasks) -> Result<(Router, Switchboard)> {
        let switchboard = Switchboard::default();
        tasks.spawn_loop(management::serve(self.management, self.entrance, switchboard.clone()));
        let door = Door {
            routes: Routes::new(api, lambda)?,
            switchboard: switchboard.clone(),
            capacity: net::raise_file_limit()?.saturating_sub(RESERVED_FILES),
            tasks: tasks.clone(),
        };
        let router = Router::new().route(&format!("/{}", api.stage), get(connection::open));
        Ok((router.with_state(Arc::new(door)), switchboard))
    }
}
