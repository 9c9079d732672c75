//! The posts and follows that sections run on: from files, or else generated.

mod generate;
mod shapes;

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use flate2::bufread::MultiGzDecoder;

pub use self::shapes::{Graph, Post};

#[derive(clap::Args)]
pub struct Data {
    /// `{author, text, lang}` on each line, oldest first; plain or gzipped [default: generated]
    #[arg(long, value_name = "FILE")]
    posts: Option<PathBuf>,
    /// `follower followee` on each line; plain or gzipped [default: generated]
    #[arg(long, value_name = "FILE")]
    follows: Option<PathBuf>,
}

impl Data {
    pub fn posts(&self) -> Vec<Post> {
        match &self.posts {
            Some(path) => lines(path).map(|line| serde_json::from_str(&line).unwrap()).collect(),
            None => generate::posts(3000),
        }
    }

    pub fn graph(&self) -> Graph {
        self.graph_or(400)
    }

    /// At most so many accounts: a file's first ones, with the follows among them.
    pub fn graph_of(&self, accounts: usize) -> Graph {
        let mut graph = self.graph_or(accounts);
        graph.truncate(accounts);
        graph.iter_mut().for_each(|followed| followed.retain(|other| *other < accounts));
        graph
    }

    fn graph_or(&self, generated: usize) -> Graph {
        let Some(path) = &self.follows else { return generate::graph(generated) };
        let (mut graph, mut indexes) = (Graph::new(), HashMap::new());
        for line in lines(path) {
            let (follower, followee) = line.split_once(' ').unwrap();
            let [follower, followee] = [follower, followee].map(|name| {
                *indexes.entry(name.to_owned()).or_insert_with(|| {
                    graph.push(Vec::new());
                    graph.len() - 1
                })
            });
            if follower != followee && !graph[follower].contains(&followee) {
                graph[follower].push(followee);
            }
        }
        graph
    }
}

fn lines(path: &PathBuf) -> impl Iterator<Item = String> {
    let file = File::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut file = BufReader::new(file);
    let text: Box<dyn BufRead> = match file.fill_buf().unwrap() {
        [0x1F, 0x8B, ..] => Box::new(BufReader::new(MultiGzDecoder::new(file))),
        _ => Box::new(file),
    };
    text.lines().map(Result::unwrap).filter(|line| !line.trim().is_empty())
}
