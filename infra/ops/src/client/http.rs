//! Reaches the API as any client would.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, ensure};
use reqwest::Url;

use super::error::Error;
use super::request::Request;
use super::response::Response;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// API Gateway itself gives up after 30 seconds.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(35);

pub struct Http {
    connections: reqwest::Client,
    server: Url,
    token: Option<String>,
}

impl Http {
    pub fn new(server: Url, token: Option<String>) -> anyhow::Result<Self> {
        ensure!(matches!(server.scheme(), "http" | "https"), "{server} must begin with http:// or https://");
        let builder = reqwest::Client::builder()
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(ANSWER_TIMEOUT)
            // Following a 301 would turn a POST into a GET, whose success would mean nothing.
            .redirect(reqwest::redirect::Policy::none());
        let builder = if is_loopback(&server) { builder.no_proxy() } else { builder };
        // A machine with no root certificates can still speak plain HTTP.
        let builder = if server.scheme() == "http" { builder.tls_certs_only([]) } else { builder };
        Ok(Self { connections: builder.build().context("cannot set up HTTP")?, server, token })
    }

    pub async fn exchange(&self, request: &Request<'_>) -> Result<Response, Error> {
        let response = self.round_trip(request).await.map_err(|error| Error::Unreachable {
            server: self.server.to_string(),
            cause: anyhow::Error::new(error).root_cause().to_string(),
        })?;
        response.accepted()
    }

    async fn round_trip(&self, request: &Request<'_>) -> reqwest::Result<Response> {
        let mut builder = self.connections.request(request.method.clone(), request.url(&self.server));
        if let Some(token) = &self.token {
            builder = builder.bearer_auth(token.trim());
        }
        if let Some(subject) = request.acting_as {
            builder = builder.header("x-act-as", subject.as_bytes());
        }
        if let Some(body) = &request.body {
            builder = builder.header("content-type", "application/json").body(body.clone());
        }
        let response = builder.send().await?;
        Ok(Response { status: response.status(), body: response.bytes().await? })
    }
}

fn is_loopback(server: &Url) -> bool {
    let host = server.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
