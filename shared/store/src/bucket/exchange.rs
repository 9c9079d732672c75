//! Sends a signed request by the SDK's own HTTP client, with its retries.

use std::time::Duration;

use aws_sdk_dynamodb::config::BehaviorVersion;
use aws_sdk_dynamodb::config::retry::RetryConfig;
use aws_sdk_dynamodb::config::timeout::TimeoutConfig;
use aws_smithy_runtime::client::orchestrator::operation::Operation;
use aws_smithy_runtime::client::retries::classifiers::{HttpStatusCodeClassifier, TransientErrorClassifier};
use aws_smithy_runtime_api::box_error::BoxError;
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse, OrchestratorError};
use aws_smithy_runtime_api::client::result::SdkError;
use aws_smithy_types::body::SdkBody;
use aws_types::SdkConfig;
use bytes::Bytes;

use super::File;
use crate::{Error, Result};

const OPERATION: &str = "a call to S3";

pub struct Exchange(Operation<Outgoing, Option<File>, Status>);

#[derive(Debug)]
pub struct Outgoing {
    pub method: &'static str,
    pub path: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Bytes,
}

#[derive(Debug, thiserror::Error)]
#[error("it answered {0}")]
struct Status(u16);

impl Exchange {
    pub fn new(aws: &SdkConfig, origin: &str) -> Self {
        let mut operation = Operation::builder()
            .service_name("s3")
            .operation_name("Object")
            .behavior_version(BehaviorVersion::v2026_12_14())
            .endpoint_url(origin)
            .no_auth()
            .standard_retry(&RetryConfig::standard().with_initial_backoff(Duration::from_millis(50)))
            .retry_classifier(HttpStatusCodeClassifier::default())
            .retry_classifier(TransientErrorClassifier::<Status>::new())
            .timeout_config(
                TimeoutConfig::builder().operation_attempt_timeout(Duration::from_secs(10)).build(),
            );
        if let Some(client) = aws.http_client() {
            operation = operation.http_client(client);
        }
        Self(operation.serializer(request).deserializer(answer).build())
    }

    /// `None` if the object is not there.
    pub async fn send(&self, outgoing: Outgoing) -> Result<Option<File>> {
        let may_be_absent = outgoing.method != "PUT";
        match self.0.invoke(outgoing).await {
            Ok(None) if !may_be_absent => {
                Err(Error::Rejected { operation: OPERATION, cause: "the bucket is gone".into() })
            }
            Ok(file) => Ok(file),
            Err(SdkError::ServiceError(refusal)) if refusal.raw().status().is_client_error() => {
                Err(Error::Rejected { operation: OPERATION, cause: refusal.err().to_string() })
            }
            // Its context would quote the signed URL.
            Err(error) => Err(Error::Unavailable { operation: OPERATION, cause: error.to_string() }),
        }
    }
}

fn request(Outgoing { method, path, headers, body }: Outgoing) -> Result<HttpRequest, BoxError> {
    let request = http::Request::builder().method(method).uri(path).header("content-length", body.len());
    let request = headers.into_iter().fold(request, |request, (name, value)| request.header(name, value));
    Ok(request.body(SdkBody::from(body))?.try_into()?)
}

fn answer(response: &HttpResponse) -> Result<Option<File>, OrchestratorError<Status>> {
    let content_type = response.headers().get("content-type").unwrap_or_default().into();
    match response.status().as_u16() {
        200..300 => Ok(Some(File {
            content_type,
            bytes: Bytes::copy_from_slice(response.body().bytes().unwrap_or_default()),
        })),
        404 => Ok(None),
        status => Err(OrchestratorError::operation(Status(status))),
    }
}
