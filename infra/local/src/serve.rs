//! `flockline serve`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use axum::http::Uri;

use crate::stack::{Options, Stack};

#[derive(clap::Args)]
pub struct Serve {
    /// The port of the API; 0 picks a free one
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// The address of the API. Whoever can reach it can get a token for any account
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// The folder that keeps the tables and queues
    #[arg(long, value_name = "DIR", default_value = ".flockline")]
    data: PathBuf,
    /// Keep nothing on disk
    #[arg(long, conflicts_with = "data")]
    memory: bool,
    /// Start with a small, made-up community
    #[arg(long)]
    demo: bool,
    /// Set a parameter of template.yaml; may be repeated
    #[arg(long = "parameter", value_name = "NAME=VALUE", value_parser = parse_parameter)]
    parameters: Vec<(String, String)>,
    /// Use the DynamoDB and SQS emulator at this URL instead of the embedded ones
    #[arg(long, value_name = "URL", value_parser = parse_endpoint)]
    aws_endpoint: Option<String>,
    /// The address of the embedded emulators, which check no credentials. Docker's bridge lets containers in
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    #[arg(conflicts_with = "aws_endpoint")]
    emulator_host: IpAddr,
    /// How many execution environments each function has, each with its own memory, taken in turn
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_environments)]
    environments: NonZeroUsize,
}

impl Serve {
    pub async fn run(self) -> Result<()> {
        if !self.host.is_loopback() {
            tracing::warn!("anyone who can reach {} can get a token for any account", self.host);
        }
        let interrupted = interruption()?;
        let stack = Stack::start(Options {
            address: SocketAddr::new(self.host, self.port),
            data: (!self.memory).then_some(self.data),
            parameters: self.parameters.into_iter().collect(),
            aws_endpoint: self.aws_endpoint,
            emulator_host: self.emulator_host,
            environments: self.environments,
            ..Options::default()
        })
        .await?;
        if self.demo {
            stack.start_demo().await?;
        }
        println!("listening on {}", stack.url());
        interrupted.await;
        stack.stop().await;
        Ok(())
    }
}

/// Starts listening for signals at once, so that one sent right after the ready line is not missed.
#[cfg(unix)]
fn interruption() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn interruption() -> Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

fn parse_parameter(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as CelebrityThreshold=100")?;
    Ok((name.to_owned(), value.to_owned()))
}

fn parse_endpoint(text: &str) -> Result<String, &'static str> {
    match text.parse::<Uri>() {
        Ok(url) if url.scheme_str() == Some("http") => Ok(text.trim_end_matches('/').to_owned()),
        _ => Err("expected an emulator's plain HTTP address, such as http://127.0.0.1:4566"),
    }
}

fn parse_environments(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse()
        .ok()
        .filter(|count: &NonZeroUsize| count.get() <= 256)
        .ok_or("expected a number from 1 to 256")
}
