//! A client of Flockline's API, for the commands that operate a running stack, and for the demo.

mod error;
mod http;
mod invoke;
mod rehearsal;
mod request;
mod response;
mod upload;

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use flockline_model::{TweetId, UserId};
use reqwest::{StatusCode, Url};
use serde::Deserialize;
use serde_json::{Value, json};

pub use self::error::Error;
use self::http::Http;
use self::invoke::Invoker;
pub use self::rehearsal::Rehearsal;
pub use self::request::Request;
pub use self::response::Response;
use crate::deployed::Deployed;

/// Six to twelve seconds in all: enough for a throttled table or a restart, and little to wait for a dead server.
const BACKOFF: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_times(6).with_jitter();

pub enum Client {
    Http(Http),
    Lambda(Box<Invoker>),
    Rehearsal(Box<Rehearsal>),
}

impl Client {
    /// Makes sure, without retrying, that the server is there and takes `token` for a service's.
    /// With no token, asks for one, which only `flockline serve` will give.
    pub async fn connect(server: Url, token: Option<String>) -> anyhow::Result<Self> {
        let token = match token {
            Some(token) => token,
            None => {
                Self::local_token(
                    server.clone(),
                    &json!({ "subject": "flockline", "service": true }),
                    "--token",
                )
                .await?
            }
        };
        let transport = Http::new(server, Some(token))?;
        let for_services_only = Request::get(&["2", "users", "by", "subject", "flockline"]);
        let answer = transport.exchange(&for_services_only).await;
        explain(answer, "the server did not take the token, which must be a service's")?;
        Ok(Self::Http(transport))
    }

    /// `flag` is how the user can give a token instead.
    pub async fn local_token(server: Url, identity: &Value, flag: &str) -> anyhow::Result<String> {
        #[derive(Deserialize)]
        struct Grant {
            access_token: String,
        }

        let answer = Http::new(server, None)?.exchange(&Request::post(&["local", "token"], identity)?).await;
        let grant = answer.and_then(|answer| answer.json::<Grant>());
        Ok(explain(grant, &format!("the server hands out no tokens, so pass {flag}"))?.access_token)
    }

    pub fn with_token(server: Url, token: Option<String>) -> anyhow::Result<Self> {
        Http::new(server, token).map(Self::Http)
    }

    /// A service of a deployed stack, by the operator's AWS credentials.
    pub(crate) async fn invoking(stack: Deployed) -> anyhow::Result<Self> {
        Ok(Self::Lambda(Box::new(Invoker::new(stack).await?)))
    }

    pub async fn send_once(&self, request: &Request<'_>) -> Result<Response, Error> {
        match self {
            Self::Http(http) => http.exchange(request).await,
            Self::Lambda(invoker) => invoker.exchange(request).await,
            Self::Rehearsal(rehearsal) => rehearsal.exchange(request),
        }
    }

    pub async fn send(&self, request: Request<'_>) -> Result<Response, Error> {
        (|| self.send_once(&request)).retry(BACKOFF).when(Error::is_transient).await
    }

    /// The author's tweet with this external id.
    pub async fn find_tweet(
        &self,
        subject: &str,
        author: UserId,
        external_id: &str,
    ) -> Result<Option<TweetId>, Error> {
        let path = ["2", "users", &author.to_string(), "tweets", "by", "external_id"];
        let query = [("external_id", external_id)];
        self.send(Request::get(&path).with_query(&query).acting_as(subject)).await?.found_id()
    }
}

fn explain<T>(outcome: Result<T, Error>, refusal: &str) -> anyhow::Result<T> {
    outcome.map_err(|error| {
        let advice = match error.status() {
            Some(StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => refusal,
            _ => "cannot reach Flockline; start `flockline serve`, or check --url",
        };
        anyhow::Error::new(error).context(advice.to_owned())
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use axum::Router;
    use axum::routing::any;
    use parking_lot::Mutex;
    use tokio::net::TcpListener;

    use super::*;

    /// A client of a server that gives these answers in turn.
    async fn client_hearing(answers: Vec<(u16, &'static str)>) -> Client {
        let answers = Arc::new(Mutex::new(answers.into_iter()));
        let answer = move || {
            let (status, body) = answers.lock().next().unwrap();
            async move { (StatusCode::from_u16(status).unwrap(), body) }
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
        tokio::spawn(axum::serve(listener, Router::new().fallback(any(answer))).into_future());
        Client::with_token(server, None).unwrap()
    }

    #[tokio::test]
    async fn throttling_and_outages_are_waited_out() {
        let client = client_hearing(vec![(429, ""), (503, ""), (201, "{}")]).await;
        assert_eq!(client.send(Request::get(&["2"])).await.unwrap().status, StatusCode::CREATED);
    }

    #[tokio::test]
    async fn a_refusal_is_final_and_gives_its_most_exact_cause() {
        let client = client_hearing(vec![
            (409, r#"{"detail": "Taken"}"#),
            (400, r#"{"detail": "Something is invalid", "errors": [{"message": "Too long"}]}"#),
            (404, "<html>"),
        ])
        .await;
        for expected in ["Taken (HTTP 409)", "Too long (HTTP 400)", "Not Found (HTTP 404)"] {
            assert_eq!(client.send(Request::get(&["2"])).await.err().unwrap().to_string(), expected);
        }
    }
}
