//! Calls to the AWS services of which the commands need only an operation or two. Their SDKs would add
//! several minutes to every build of `flockline`.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use aws_sdk_sqs::config::{BehaviorVersion, Credentials, ProvideCredentials};
use aws_sigv4::http_request::{SignableBody, SignableRequest, SigningSettings, sign};
use aws_sigv4::sign::v4::SigningParams;
use aws_types::SdkConfig;
use bytes::Bytes;
use http::{Method, Request};
use serde_json::Value;
use tokio::sync::Mutex;

/// Credentials are renewed this long before they expire.
const EXPIRY_MARGIN: Duration = Duration::from_mins(1);

#[derive(Clone)]
pub struct Signer {
    pub aws: SdkConfig,
    region: String,
    http: reqwest::Client,
    /// The provider caches nothing, and may ask STS each time.
    credentials: Arc<Mutex<Option<Credentials>>>,
}

impl Signer {
    /// With the credentials, region and endpoint that the AWS CLI would use.
    pub async fn from_environment() -> Result<Self> {
        let aws = aws_config::load_defaults(BehaviorVersion::v2026_12_14()).await;
        let region = aws.region().context("no AWS region is set: set AWS_REGION")?.to_string();
        let http = reqwest::Client::builder().timeout(Duration::from_secs(35)).build()?;
        Ok(Self { aws, region, http, credentials: Arc::default() })
    }

    /// The answer to a query of CloudFormation, which is XML.
    pub async fn cloudformation(&self, action: &str, parameters: &[(&str, &str)]) -> Result<String> {
        let mut form = form_urlencoded::Serializer::new(String::new());
        let body = form
            .extend_pairs([("Action", action), ("Version", "2010-05-15")])
            .extend_pairs(parameters)
            .finish();
        drop(form);
        let headers = [("content-type", "application/x-www-form-urlencoded")];
        Ok(String::from_utf8(self.send("cloudformation", Method::POST, "/", &headers, body).await?.into())?)
    }

    pub async fn lambda(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Value> {
        let (path, body) = (format!("/2015-03-31/{path}"), body.map(Value::to_string).unwrap_or_default());
        Ok(serde_json::from_slice(
            &self.send("lambda", method, &path, &[("content-type", "application/json")], body).await?,
        )?)
    }

    pub async fn cognito(&self, operation: &str, body: Value) -> Result<Value> {
        let target = format!("AWSCognitoIdentityProviderService.{operation}");
        let headers = [("content-type", "application/x-amz-json-1.1"), ("x-amz-target", &target)];
        let answer = self.send("cognito-idp", Method::POST, "/", &headers, body.to_string()).await?;
        // Operations with nothing to say may send no body at all.
        Ok(if answer.is_empty() { Value::Null } else { serde_json::from_slice(&answer)? })
    }

    async fn credentials(&self) -> Result<Credentials> {
        let mut kept = self.credentials.lock().await;
        let lasts = |it: &Credentials| it.expiry().is_none_or(|end| end > SystemTime::now() + EXPIRY_MARGIN);
        if let Some(credentials) = kept.clone().filter(lasts) {
            return Ok(credentials);
        }
        let provider = self.aws.credentials_provider().context("no AWS credentials are set")?;
        Ok(kept.insert(provider.provide_credentials().await.context("cannot find AWS credentials")?).clone())
    }

    async fn send(
        &self,
        service: &str,
        method: Method,
        path: &str,
        headers: &[(&str, &str)],
        body: String,
    ) -> Result<Bytes> {
        let domain = if self.region.starts_with("cn-") { "amazonaws.com.cn" } else { "amazonaws.com" };
        let regional = format!("https://{service}.{}.{domain}", self.region);
        let url = format!("{}{path}", self.aws.endpoint_url().unwrap_or(&regional).trim_end_matches('/'));

        let identity = self.credentials().await?.into();
        let settings = SigningParams::builder().identity(&identity).region(&self.region).name(service);
        let settings = settings.time(SystemTime::now()).settings(SigningSettings::default()).build()?;
        let signable = SignableRequest::new(
            method.as_str(),
            &url,
            headers.iter().copied(),
            SignableBody::Bytes(body.as_bytes()),
        )?;
        let (signature, _) = sign(signable, &settings.into())?.into_parts();

        let request = headers
            .iter()
            .fold(Request::builder().method(method).uri(&url), |it, (name, value)| it.header(*name, *value));
        let mut request = request.body(body)?;
        signature.apply_to_request_http1x(&mut request);
        let response = self
            .http
            .execute(request.try_into()?)
            .await
            .with_context(|| format!("cannot reach {service}"))?;
        let (status, answer) = (response.status(), response.bytes().await?);
        ensure!(status.is_success(), "{service} answered {status}: {}", String::from_utf8_lossy(&answer));
        Ok(answer)
    }
}
