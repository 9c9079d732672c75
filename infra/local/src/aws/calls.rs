//! The seam through which every call from a function to a service passes.

use std::collections::BTreeMap;
use std::fmt;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;

use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture, SharedHttpConnector};
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use aws_smithy_runtime_api::client::result::ConnectorError;
use cpu_time::ThreadTime;
use futures::FutureExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::value::RawValue;
use tokio::sync::Semaphore;

use super::keys::KeyLedger;
use super::queue::Queues;
use super::reply::Reply;
use super::usage::Usage;

/// Per function. The emulators answer one call at a time, so more would only let a busy consumer's calls queue
/// in front of a reader's.
const CALLS_AT_ONCE: usize = 16;

/// Stands between the functions and the services. It may [`send`](Call::send) a call late, changed, twice or
/// never, and answer whatever it likes. Each of the SDK's retries is a call of its own.
#[derive(Clone)]
pub struct Interceptor(Arc<dyn Fn(Call) -> BoxFuture<'static, Outcome> + Send + Sync>);

type Outcome = Result<Reply, ConnectorError>;

impl Interceptor {
    pub fn new<Pending>(intercept: impl Fn(Call) -> Pending + Send + Sync + 'static) -> Self
    where
        Pending: Future<Output = Outcome> + Send + 'static,
    {
        Self(Arc::new(move |call| intercept(call).boxed()))
    }

    /// Shows each call to `look`, which may change it, and then hands it to `next` or else sends it.
    pub fn before(next: Option<Self>, look: impl Fn(&mut Call) + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |mut call| {
            look(&mut call);
            match &next {
                Some(Self(intercept)) => intercept(call),
                None => async move { call.send().await }.boxed(),
            }
        }))
    }

    /// For each transaction, the embedded DynamoDB walks every request token of the last ten minutes, which
    /// makes an import quadratic. Locally no answer gets lost, so the tokens can be done without.
    pub(crate) fn dropping_request_tokens(next: Option<Self>) -> Self {
        Self::before(next, |call| {
            if call.operation() == "TransactWriteItems"
                && let Ok(mut fields) = serde_json::from_slice::<BTreeMap<&str, &RawValue>>(call.body())
                && fields.remove("ClientRequestToken").is_some()
                && let Ok(body) = serde_json::to_vec(&fields)
            {
                call.set_body(body);
            }
        })
    }
}

pub struct Call {
    meter: MeteredConnector,
    request: HttpRequest,
}

impl Call {
    /// The caller, by its folder's name under `functions/`.
    pub fn function(&self) -> &str {
        &self.meter.0.function
    }

    /// The name that the call is signed for, such as `dynamodb` or `execute-api`.
    pub fn service(&self) -> &str {
        // Only calls to S3 are signed in their URL.
        let Some(signature) = self.request.headers().get("authorization") else { return "s3" };
        signature
            .split_once("/aws4_request")
            .and_then(|(scope, _)| scope.rsplit('/').next())
            .unwrap_or_default()
    }

    pub fn method(&self) -> &str {
        self.request.method()
    }

    pub fn url(&self) -> &str {
        self.request.uri()
    }

    /// Such as `UpdateItem` or `SendMessageBatch`.
    pub fn operation(&self) -> &str {
        let target = self.request.headers().get("x-amz-target").unwrap_or_default();
        target.split_once('.').map_or(target, |(_service, operation)| operation)
    }

    /// The request's JSON.
    pub fn body(&self) -> &[u8] {
        self.request.body().bytes().unwrap_or_default()
    }

    pub fn set_body(&mut self, body: Vec<u8>) {
        self.request.headers_mut().insert("content-length", body.len().to_string());
        *self.request.body_mut() = body.into();
    }

    /// Another call by the same function to the same service.
    pub fn another(&self, operation: &str, body: Vec<u8>) -> Option<Self> {
        let (service, _) = self.request.headers().get("x-amz-target")?.split_once('.')?;
        let mut call = Self { meter: self.meter.clone(), request: self.request.try_clone()? };
        call.request.headers_mut().insert("x-amz-target", format!("{service}.{operation}"));
        call.set_body(body);
        Some(call)
    }

    /// Makes the call for real.
    pub async fn send(&self) -> Outcome {
        let meter = &self.meter.0;
        let request = self.request.try_clone();
        let request = request.ok_or_else(|| ConnectorError::user("the request is a stream".into()))?;
        let reply = {
            // A frame for a socket has no reason to wait behind writes to a table.
            let slots = if self.operation().is_empty() { &meter.other_slots } else { &meter.slots };
            let _slot = slots.acquire().await;
            Reply::read(meter.connector.call(request).await?).await?
        };
        meter.usage.lock().record(self.operation(), &reply);
        if let Some(keys) = meter.keys.as_ref().filter(|_| self.service() == "dynamodb") {
            keys.record(self.operation(), self.body(), &reply).await;
        }
        if self.operation().starts_with("SendMessage") {
            meter.queues.note_send(self.body());
        }
        Ok(reply)
    }
}

/// One function's metered connection to the services.
#[derive(Clone)]
pub struct MeteredConnector(Arc<Metered>);

struct Metered {
    function: String,
    connector: SharedHttpConnector,
    interceptor: Option<Interceptor>,
    queues: Arc<Queues>,
    keys: Option<KeyLedger>,
    slots: Semaphore,
    /// For services other than DynamoDB and SQS.
    other_slots: Semaphore,
    usage: Mutex<Usage>,
}

impl MeteredConnector {
    pub fn new(
        function: &str,
        connector: SharedHttpConnector,
        interceptor: Option<Interceptor>,
        queues: Arc<Queues>,
        keys: Option<KeyLedger>,
    ) -> Self {
        let (function, slots) = (function.to_owned(), Semaphore::new(CALLS_AT_ONCE));
        Self(Arc::new(Metered {
            function,
            connector,
            interceptor,
            queues,
            keys,
            slots,
            other_slots: Semaphore::new(CALLS_AT_ONCE),
            usage: Mutex::default(),
        }))
    }

    pub fn count_invocation(&self) {
        self.0.usage.lock().invocations += 1;
    }

    /// Runs `work`, and charges the function for the time that a CPU spends in it.
    pub async fn charge_cpu<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        poll_fn(|context| {
            // A task may change threads between polls, so each poll is timed by itself.
            let start = ThreadTime::now();
            let progress = work.as_mut().poll(context);
            self.0.usage.lock().cpu_ms += start.elapsed().as_secs_f64() * 1000.0;
            progress
        })
        .await
    }

    pub fn usage(&self) -> Usage {
        *self.0.usage.lock()
    }
}

impl HttpConnector for MeteredConnector {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let call = Call { meter: self.clone(), request };
        let interceptor = self.0.interceptor.clone();
        HttpConnectorFuture::new(async move {
            let outcome = match interceptor {
                Some(Interceptor(intercept)) => intercept(call).await,
                None => call.send().await,
            };
            outcome.map(Reply::into_response)
        })
    }
}

impl fmt::Debug for MeteredConnector {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("MeteredConnector").field(&self.0.function).finish()
    }
}
