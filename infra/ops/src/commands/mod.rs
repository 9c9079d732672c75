//! The commands that operate a running stack, local or deployed.

mod consumers;
mod doctor;
mod erase;
mod explain;
mod export;
mod queues;
mod readable;
mod repair;
mod smoke;

use std::path::PathBuf;

use anyhow::Result;

use crate::site::Target;

#[derive(clap::Subcommand)]
pub enum Operation {
    /// Sign up, follow, post, read, search and receive on a socket, then clean up
    Smoke(smoke::Smoke),
    /// Show queue depths, dead letters and the outbox's age
    Status(Target),
    /// Stop a consumer. Its messages wait in their queue
    Pause(Consumer),
    /// Start a paused consumer again
    Resume(Consumer),
    /// Move dead letters back to their queues
    Redrive {
        /// One queue, as `status` names it [default: all]
        queue: Option<String>,
        #[command(flatten)]
        target: Target,
    },
    /// Rebuild home timelines from the graph and the authors' own timelines
    Rebuild {
        /// A username or an id
        #[arg(required_unless_present = "all", conflicts_with = "all")]
        account: Option<String>,
        /// Every timeline that takes deliveries
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        target: Target,
    },
    /// Index every tweet and account again, and fill in what an earlier release did not keep
    Reindex(Target),
    /// Compare a sample of timelines, counters and postings with the truth
    Doctor(doctor::Doctor),
    /// Say why a tweet is, or is not, in an account's home
    Explain(explain::Explain),
    /// Erase an account for good, suspended or not
    Erase(erase::Erase),
    /// Write accounts and all that is theirs to a file that `import --export` reads back
    Export {
        /// Where to write JSON lines. It is gzipped if it ends in .gz, and must not exist
        file: PathBuf,
        /// A username or an id [default: every account]
        #[arg(long)]
        account: Option<String>,
        /// Write a zip for the account's owner instead: a page to open, the same as JSON, and their pictures
        #[arg(long, requires = "account")]
        readable: bool,
        #[command(flatten)]
        target: Target,
    },
}

#[derive(clap::Args)]
pub struct Consumer {
    /// A function that SQS triggers, such as fanout
    function: String,
    #[command(flatten)]
    target: Target,
}

impl Operation {
    pub async fn run(self) -> Result<()> {
        match self {
            Self::Smoke(smoke) => smoke.run().await,
            Self::Status(target) => queues::status(&target.site().await?).await,
            Self::Pause(it) => consumers::set_paused(&it.target.site().await?, &it.function, true).await,
            Self::Resume(it) => consumers::set_paused(&it.target.site().await?, &it.function, false).await,
            Self::Redrive { queue, target } => queues::redrive(&target.site().await?, queue.as_deref()).await,
            Self::Rebuild { account, target, .. } => {
                repair::rebuild(&target.site().await?, account.as_deref()).await
            }
            Self::Reindex(target) => repair::reindex(&target.site().await?).await,
            Self::Doctor(doctor) => doctor.run().await,
            Self::Explain(explain) => explain.run().await,
            Self::Erase(erase) => erase.run().await,
            Self::Export { file, account: Some(account), readable: true, target } => {
                readable::export(&target.site().await?, &account, &file).await
            }
            Self::Export { file, account, target, .. } => {
                export::export(&target.site().await?, account.as_deref(), &file).await
            }
        }
    }
}
