use std::collections::BTreeMap;

use aws_config::SdkConfig;
use flockline_model::Clock;

/// All that a function learns about where it runs.
#[derive(Clone)]
pub struct Environment {
    pub aws: SdkConfig,
    /// The function's `Environment.Variables` in the template.
    pub variables: BTreeMap<String, String>,
    pub clock: Clock,
}
