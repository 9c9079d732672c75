use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_runtime_api::http::Headers;
use aws_smithy_types::body::SdkBody;
use aws_smithy_types::byte_stream::ByteStream;
use axum::http::StatusCode;
use bytes::Bytes;

/// A service's answer to a call.
pub struct Reply {
    pub status: StatusCode,
    /// The answer's JSON.
    pub body: Bytes,
    headers: Headers,
}

impl Reply {
    pub fn new(status: StatusCode, body: impl Into<Bytes>) -> Self {
        Self { status, body: body.into(), headers: Headers::new() }
    }

    pub(super) async fn read(mut response: HttpResponse) -> Result<Self, ConnectorError> {
        let body = ByteStream::new(response.take_body()).collect().await;
        let body = body.map_err(|error| ConnectorError::io(error.into()))?.into_bytes();
        Ok(Self { status: response.status().into(), body, headers: std::mem::take(response.headers_mut()) })
    }

    pub(super) fn into_response(mut self) -> HttpResponse {
        // An interceptor may have changed the body, and the SDK checks its length.
        self.headers.remove("content-length");
        let mut response = HttpResponse::new(self.status.into(), SdkBody::from(self.body));
        *response.headers_mut() = self.headers;
        response
    }
}
