use aws_config::identity::IdentityCache;
use aws_config::retry::RetryConfig;
use aws_config::stalled_stream_protection::StalledStreamProtectionConfig;
use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_sdk_dynamodb::config::{Credentials, SharedCredentialsProvider};
use aws_smithy_http_client::Connector;
use aws_smithy_http_client::proxy::ProxyConfig;
use aws_smithy_runtime_api::client::http::{SharedHttpConnector, http_client_fn};
use aws_types::service_config::{LoadServiceConfig, ServiceConfigKey};
use serde::{Deserialize, Serialize};

use super::shortcut::{Shortcut, Shortcuts};
use crate::template::REGION;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Endpoints {
    pub dynamodb: String,
    pub sqs: String,
    /// SNS and SES.
    pub messaging: String,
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

/// The emulators, and a pool of connections to them.
pub struct Aws {
    pub endpoints: Endpoints,
    pub connector: SharedHttpConnector,
}

impl Aws {
    pub fn new(endpoints: Endpoints) -> Self {
        let connector = Connector::builder().proxy_config(ProxyConfig::disabled()).enable_tcp_nodelay(true);
        Self { endpoints, connector: SharedHttpConnector::new(connector.build_http()) }
    }

    /// For the functions and their pollers, which use only what a shortcut serves.
    pub fn with_shortcuts(&self, shortcuts: Vec<Shortcut>) -> Self {
        let connector = Shortcuts { known: shortcuts, network: self.connector.clone() };
        Self { endpoints: self.endpoints.clone(), connector: SharedHttpConnector::new(connector) }
    }

    pub fn config(&self) -> SdkConfig {
        self.config_through(self.connector.clone())
    }

    /// Built by hand: the usual loader would find the developer's real credentials, region and proxy.
    pub fn config_through(&self, connector: SharedHttpConnector) -> SdkConfig {
        let credentials = Credentials::new("local", "local", None, None, "flockline");
        SdkConfig::builder()
            .behavior_version(BehaviorVersion::v2026_12_14())
            .region(Region::from_static(REGION))
            .credentials_provider(SharedCredentialsProvider::new(credentials))
            .identity_cache(IdentityCache::no_cache())
            // Also the fallback for any other service, so that no client made from this can reach AWS.
            .endpoint_url(&self.endpoints.dynamodb)
            .service_config(self.endpoints.clone())
            .http_client(http_client_fn(move |_, _| connector.clone()))
            .retry_config(RetryConfig::standard())
            .stalled_stream_protection(StalledStreamProtectionConfig::disabled())
            .build()
    }
}
