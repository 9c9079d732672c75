use std::collections::BTreeMap;

use aws_types::SdkConfig;
use flockline_model::{Clock, InvalidSetting, Variables};
use flockline_store::Store;

/// All that a function learns about where it runs.
#[derive(Clone)]
pub struct Environment {
    pub aws: SdkConfig,
    /// The function's `Environment.Variables` in the template.
    pub variables: BTreeMap<String, String>,
    pub clock: Clock,
    /// Takes one line of [`Metrics`](crate::Metrics).
    pub print_metric: fn(&str),
}

impl Environment {
    pub fn store(&self) -> Result<Store, InvalidSetting> {
        Store::new(&self.aws, Variables(&self.variables), self.clock.clone())
    }
}
