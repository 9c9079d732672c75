use aws_config::BehaviorVersion;
use flockline_model::Clock;
use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde_json::value::RawValue;
use tracing::Level;

use crate::{Environment, Handler};

/// A function's `main`: builds its handler once, during Lambda's init phase, and serves invocations.
#[tokio::main(flavor = "current_thread")]
pub async fn run(build: fn(&Environment) -> Result<Handler, Error>) -> Result<(), Error> {
    // The runtime's span puts the request id on every line. CloudWatch adds the time.
    tracing_subscriber::fmt()
        .json()
        .flatten_event(true)
        .with_span_list(false)
        .without_time()
        .with_max_level(Level::INFO)
        .init();
    let aws = aws_config::load_defaults(BehaviorVersion::v2026_12_14()).await;
    // CloudWatch wants the bare object, which the log's formatter would wrap.
    let print_metric = |line: &str| println!("{line}");
    let handler = &build(&Environment {
        aws,
        variables: std::env::vars().collect(),
        clock: Clock::system(),
        print_metric,
    })?;
    lambda_runtime::run(service_fn(|event: LambdaEvent<Box<RawValue>>| async move {
        let answer = handler.invoke(event.payload.get(), event.context.deadline()).await?;
        Ok::<_, Error>(RawValue::from_string(answer)?)
    }))
    .await
}
