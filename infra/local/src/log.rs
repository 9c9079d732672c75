use tracing::Level;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::{self, MakeWriter};
use tracing_subscriber::prelude::*;

/// Logs warnings and errors, or what `RUST_LOG` asks for. Only a process's first call has any effect.
pub fn log_to(writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static) {
    // The DynamoDB emulator warns of every failed condition, and those are routine. S3's logs each refusal as an error.
    let quiet = Targets::new()
        .with_default(Level::WARN)
        .with_target("dynoxide", Level::ERROR)
        .with_target("s3s::ops", LevelFilter::OFF);
    let asked = std::env::var("RUST_LOG").ok().and_then(|filter| filter.parse().ok());
    let output = fmt::layer().with_writer(writer).with_ansi(false);
    tracing_subscriber::registry().with(output).with(asked.unwrap_or(quiet)).try_init().ok();
}
