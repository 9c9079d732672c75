use std::process::ExitCode;

use clap::{Parser, Subcommand};
use flockline_local::{Serve, log_to};
use flockline_ops::{Cost, Import, Operation};

// The SDK and the emulators allocate heavily for every call.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Twitter's timeline architecture as serverless functions.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Run the whole stack on this machine (the default)
    Serve(Serve),
    /// Load a database's export, or an archive of X or Mastodon, into a running stack
    Import(Box<Import>),
    /// Estimate a month's AWS bill, by service
    Cost(Cost),
    #[command(flatten)]
    Operate(Operation),
}

#[tokio::main]
async fn main() -> ExitCode {
    let cli = Cli::parse();
    log_to(std::io::stderr);
    let outcome = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(serve) => serve.run().await,
        Command::Import(import) => import.run().await,
        Command::Cost(cost) => cost.run(),
        Command::Operate(operation) => operation.run().await,
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
