#[derive(clap::Args)]
pub struct Load {
    /// How many sockets `push` opens on home
    #[arg(long, default_value_t = 1000)]
    pub sockets: usize,
    /// How many tweets `push` posts in a second
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    pub rate: u32,
    /// For how many seconds, after the warm-up
    #[arg(long, default_value_t = 30)]
    pub seconds: u32,
    /// How many live searches `push` compares with 100
    #[arg(long, default_value_t = 10_000)]
    pub queries: usize,
}
