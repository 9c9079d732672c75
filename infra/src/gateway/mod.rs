//! The local stack's front door: the template's routes, and the `/local/` ones that exist only here.

mod api;
mod controls;
mod guard;
mod payload;
mod problem;
pub mod sockets;
mod tokens;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use tokio::net::TcpListener;

pub use self::api::Api;
pub use self::controls::{Controls, Info};
pub use self::tokens::Tokens;

pub async fn serve(
    listener: TcpListener,
    api: Api,
    sockets: Router,
    controls: Controls,
    stopping: impl Future<Output = ()> + Send + 'static,
) {
    let router =
        Router::new().fallback(api::handle).with_state(Arc::new(api)).nest("/local", controls.router());
    let service = router.merge(sockets).into_make_service_with_connect_info::<SocketAddr>();
    if let Err(error) = axum::serve(listener, service).with_graceful_shutdown(stopping).await {
        tracing::error!("the gateway stopped: {error}");
    }
}
