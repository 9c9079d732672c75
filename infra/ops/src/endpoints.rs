//! How the SDK reaches a local stack's emulators.

use aws_sdk_sqs::config::retry::RetryConfig;
use aws_sdk_sqs::config::{
    BehaviorVersion, Credentials, IdentityCache, Region, SharedCredentialsProvider,
    StalledStreamProtectionConfig,
};
use aws_smithy_http_client::Connector;
use aws_smithy_http_client::proxy::ProxyConfig;
use aws_smithy_runtime_api::client::http::{SharedHttpConnector, http_client_fn};
use aws_types::SdkConfig;
use aws_types::service_config::{LoadServiceConfig, ServiceConfigKey};
use flockline_template::REGION;
use serde::{Deserialize, Serialize};

/// As `/local/info` gives them.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Endpoints {
    pub dynamodb: String,
    pub sqs: String,
    /// SNS and SES.
    pub messaging: String,
}

impl Endpoints {
    /// Built by hand: the usual loader would find the developer's real credentials, region and proxy.
    pub fn sdk_config(&self, connector: SharedHttpConnector) -> SdkConfig {
        let credentials = Credentials::new("local", "local", None, None, "flockline");
        SdkConfig::builder()
            .behavior_version(BehaviorVersion::v2026_12_14())
            .region(Region::from_static(REGION))
            .credentials_provider(SharedCredentialsProvider::new(credentials))
            .identity_cache(IdentityCache::no_cache())
            // Also the fallback for any other service, so that no client made from this can reach AWS.
            .endpoint_url(&self.dynamodb)
            .service_config(self.clone())
            .http_client(http_client_fn(move |_, _| connector.clone()))
            .retry_config(RetryConfig::standard())
            .stalled_stream_protection(StalledStreamProtectionConfig::disabled())
            .build()
    }
}

/// How the SDK asks for one service's own endpoint.
impl LoadServiceConfig for Endpoints {
    fn load_config(&self, key: ServiceConfigKey<'_>) -> Option<String> {
        match (key.env(), key.service_id()) {
            ("AWS_ENDPOINT_URL", "SQS") => Some(self.sqs.clone()),
            ("AWS_ENDPOINT_URL", "SNS" | "SESv2") => Some(self.messaging.clone()),
            _ => None,
        }
    }
}

/// A pool of connections with no TLS and no proxy.
pub fn plain_connector() -> SharedHttpConnector {
    let connector = Connector::builder().proxy_config(ProxyConfig::disabled()).enable_tcp_nodelay(true);
    SharedHttpConnector::new(connector.build_http())
}
