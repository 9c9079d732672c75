//! Measures what Flockline costs and how fast it is, on the local stack, and prints Markdown tables.
//!
//! Capacity units are the emulator's own figures for the real SDK's calls. Times are this machine's.
//! It exits with 1 if a target is missed.

#![expect(clippy::unwrap_used, reason = "a benchmark that cannot go on has nothing to report")]

mod budgets;
mod data;
mod delivery;
mod hot_keys;
mod lag;
mod operations;
mod output;
mod padding;
mod photos;
mod postings;
mod push;
mod ranking;
mod report;
mod rig;
mod screens;
mod search;
mod suggestions;
mod trends;

use std::process::ExitCode;

use clap::{Parser, ValueEnum};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(bin_name = "cargo bench --")]
struct Cli {
    /// The sections to run [default: all]
    sections: Vec<Section>,
    #[command(flatten)]
    data: data::Data,
    /// About how many follows `suggestions` loads. More make room for more readers
    #[arg(long, default_value_t = 100_000)]
    most_follows: usize,
    #[command(flatten)]
    load: push::Load,
    /// How many accounts `operations` has at its larger size
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u32).range(500..))]
    accounts: u32,
    #[command(flatten)]
    output: output::Output,
    /// Only cleans this file, and prints what that took.
    #[arg(long, hide = true)]
    clean: Option<std::path::PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// What each kind of work costs at two sizes, beside three other ways to keep timelines
    Operations,
    /// What a page costs with warm caches, by the number of environments, and the bill beside capped rows
    Reading,
    /// The busiest partition keys when one tweet draws all of Twitter's load
    HotKeys,
    /// How long a tweet takes to reach its last follower, at AWS's pace
    Lag,
    /// What writing a tweet into a full home timeline costs
    Delivery,
    /// What pages, polls, rebuilds and posts cost
    Budgets,
    /// Search against a brute-force scan, and its costs and speed
    Search,
    /// What finding people costs among 80,000, and what replies, edits and bookmarks cost to write
    Screens,
    /// What other layouts of the search index would save
    Postings,
    /// How many hidden follows the suggestions bring back
    Suggestions,
    /// Ranked homes against a brute-force sort, and what their pages cost
    Ranking,
    /// Planted bursts and campaigns among three days of posts, beside two simpler ways to find trends
    Trends,
    /// What cleaning a 12-megapixel photo takes, and what an upload and a vote cost
    Photos,
    /// How soon a tweet reaches a socket, and what live searches cost
    Push,
}

#[tokio::main]
async fn main() -> ExitCode {
    let (cli, mut outcome) = (Cli::parse(), ExitCode::SUCCESS);
    if let Some(file) = &cli.clean {
        photos::clean_alone(file);
        return outcome;
    }
    let chosen =
        Section::value_variants().iter().filter(|it| cli.sections.is_empty() || cli.sections.contains(it));
    for section in chosen {
        let table = match section {
            Section::Operations => operations::measure(&cli.data, cli.accounts as usize, &cli.output).await,
            Section::Reading => {
                operations::reading::measure(&cli.data, cli.accounts as usize, &cli.output).await
            }
            Section::HotKeys => hot_keys::measure().await,
            Section::Lag => lag::measure(&cli.output).await,
            Section::Delivery => delivery::measure().await,
            Section::Budgets => budgets::measure().await,
            Section::Search => search::measure(cli.data.posts()).await,
            Section::Screens => screens::measure().await,
            Section::Postings => postings::measure(&cli.data.posts()),
            Section::Suggestions => suggestions::measure(cli.data.graph(), cli.most_follows).await,
            Section::Ranking => ranking::measure(&cli.data).await,
            Section::Trends => trends::measure(cli.data.posts()).await,
            Section::Photos => photos::measure().await,
            Section::Push => push::measure(cli.data.graph(), &cli.load).await,
        };
        println!("{table}");
        if table.has_a_miss() {
            outcome = ExitCode::FAILURE;
        }
    }
    outcome
}
