//! A way to a server in this same process that skips the socket, which costs as much as the work behind it.

use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture, SharedHttpConnector};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_types::body::SdkBody;
use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::response::Response;
use axum::{BoxError, Router};
use tokio::sync::{mpsc, oneshot};
use tower::ServiceExt;

const WAITING_CALLS: usize = 256;

type Exchange = (Request, oneshot::Sender<Response>);

/// The callers' end.
#[derive(Clone, Debug)]
pub struct Shortcut {
    root: String,
    calls: mpsc::Sender<Exchange>,
}

/// The server's end.
pub struct Entrance(mpsc::Receiver<Exchange>);

impl Shortcut {
    pub fn to(url: &str) -> (Self, Entrance) {
        let (calls, entrance) = mpsc::channel(WAITING_CALLS);
        (Self { root: format!("{url}/"), calls }, Entrance(entrance))
    }

    async fn call(self, request: HttpRequest) -> Result<HttpResponse, BoxError> {
        let (answer, answered) = oneshot::channel();
        let request = request.try_into_http1x()?.map(Body::new);
        self.calls.send((request, answer)).await.map_err(|_| "the server has stopped")?;
        let (head, body) = answered.await?.into_parts();
        Ok(Response::from_parts(head, SdkBody::from(to_bytes(body, usize::MAX).await?)).try_into()?)
    }
}

impl Entrance {
    /// One call at a time, so that SQLite, which blocks, never takes more than one of the runtime's threads.
    pub async fn serve(mut self, router: Router) {
        while let Some((request, answer)) = self.0.recv().await {
            let Ok(response) = router.clone().oneshot(request).await;
            answer.send(response).ok();
        }
    }
}

/// Takes a shortcut where there is one.
#[derive(Debug)]
pub(super) struct Shortcuts {
    pub known: Vec<Shortcut>,
    pub network: SharedHttpConnector,
}

impl HttpConnector for Shortcuts {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        match self.known.iter().find(|shortcut| request.uri().starts_with(&shortcut.root)).cloned() {
            Some(shortcut) => {
                HttpConnectorFuture::new(async { shortcut.call(request).await.map_err(ConnectorError::io) })
            }
            None => self.network.call(request),
        }
    }
}
