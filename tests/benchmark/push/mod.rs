//! How soon a tweet reaches a socket, and what live searches add to its cost.

mod latency;
mod matching;

use crate::data::Graph;
use crate::report::Table;

#[derive(clap::Args)]
pub struct Load {
    /// How many sockets `push` opens on home
    #[arg(long, default_value_t = 1000)]
    sockets: usize,
    /// How many tweets `push` posts in a second
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    rate: u32,
    /// For how many seconds, after the warm-up
    #[arg(long, default_value_t = 30)]
    seconds: u32,
    /// How many live searches `push` compares with 100
    #[arg(long, default_value_t = 10_000)]
    queries: usize,
}

pub async fn measure(graph: Graph, load: &Load) -> Table {
    let mut table = Table::new("Push");
    latency::measure(&mut table, &graph, load).await;
    matching::measure(&mut table, load.queries).await;
    table
}
