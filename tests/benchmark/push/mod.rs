//! How soon a tweet reaches a socket, and what live searches add to its cost.

mod latency;
mod load;
mod matching;

pub use self::load::Load;
use crate::data::Graph;
use crate::report::Table;

pub async fn measure(graph: Graph, load: &Load) -> Table {
    let mut table = Table::new("Push");
    latency::measure(&mut table, &graph, load).await;
    matching::measure(&mut table, load.queries).await;
    table
}
