use flockline_model::{Clock, Variables};
use serde_json::{Value, json};

use crate::Environment;

/// Metrics in CloudWatch's embedded format: lines of the log, so they cost no call.
#[derive(Clone)]
pub struct Metrics {
    stack: String,
    clock: Clock,
    print: fn(&str),
}

impl Metrics {
    pub fn new(environment: &Environment) -> Self {
        let stack = Variables(&environment.variables).optional("STACK_NAME").unwrap_or_default();
        Self { stack, clock: environment.clock.clone(), print: environment.print_metric }
    }

    /// Each is a name, a unit and a value.
    pub fn record(&self, metrics: &[(&str, &str, f64)]) {
        (self.print)(&self.line(metrics).to_string());
    }

    fn line(&self, metrics: &[(&str, &str, f64)]) -> Value {
        let declared: Vec<_> =
            metrics.iter().map(|(name, unit, _)| json!({ "Name": name, "Unit": unit })).collect();
        let directive = json!({ "Namespace": "Flockline", "Dimensions": [["Stack"]], "Metrics": declared });
        let mut line = json!({
            "_aws": { "Timestamp": self.clock.now().as_millisecond(), "CloudWatchMetrics": [directive] },
            "Stack": self.stack,
        });
        metrics.iter().for_each(|(name, _, value)| line[name] = json!(value));
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_declared_metric_and_dimension_has_its_value_at_the_top() {
        let metrics = Metrics { stack: "prod".into(), clock: Clock::system(), print: |_| {} };
        let line = metrics.line(&[("Lag", "Milliseconds", 12.0)]);
        let directive = &line["_aws"]["CloudWatchMetrics"][0];
        assert_eq!(line[directive["Metrics"][0]["Name"].as_str().unwrap()], 12.0);
        assert_eq!(line[directive["Dimensions"][0][0].as_str().unwrap()], "prod");
    }
}
