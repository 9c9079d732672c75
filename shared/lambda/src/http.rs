use aws_lambda_events::apigw::{ApiGatewayV2httpRequest, ApiGatewayV2httpResponse};
use flockline_api::Routes;
use flockline_store::Store;
use lambda_http::request::LambdaRequest;
use lambda_http::tower::Service;
use lambda_http::{Body, Request};

use crate::Handler;

impl Handler {
    /// Serves `routes` to API Gateway's HTTP API, in payload format 2.0.
    pub fn http(routes: Routes, store: Store) -> Self {
        let service = flockline_api::service(routes, store);
        Self::new(move |event: ApiGatewayV2httpRequest, _| {
            let response = service.clone().call(Request::from(LambdaRequest::ApiGatewayV2(event)));
            async {
                let (head, body) = response.await?.into_parts();
                let mut answer = ApiGatewayV2httpResponse::default();
                answer.status_code = head.status.as_u16().into();
                answer.headers = head.headers;
                answer.body = Some(Body::Text(String::from_utf8(
                    axum::body::to_bytes(body, usize::MAX).await?.into(),
                )?));
                Ok(answer)
            }
        })
    }
}
