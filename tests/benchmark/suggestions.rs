//! Hides a tenth of every account's follows, and counts how many of them the suggestions bring back.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use flockline_testing::TestApp;
use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

use crate::data::Graph;
use crate::report::{Table, Target};
use crate::rig::{acted_for, for_all};

const MOST_READERS: usize = 300;
const TOP: usize = 10;

pub async fn measure(mut graph: Graph, most_follows: usize) -> Table {
    let random = &mut StdRng::seed_from_u64(3);
    let hide = |follows: &mut Vec<usize>| {
        follows.shuffle(random);
        follows.split_off(follows.len() - follows.len() / 10)
    };
    let hidden: Graph = graph.iter_mut().map(hide).collect();
    let mut followers = vec![Vec::new(); graph.len()];
    follows_of(&graph, 0..graph.len()).for_each(|(follower, followee)| followers[followee].push(follower));
    let famous = (0..graph.len()).sorted_by_key(|account| Reverse(followers[*account].len())).collect_vec();

    // A large graph takes too long to load, so take readers while all that lies within two steps of them fits.
    let mut candidates = (0..graph.len()).filter(|account| !hidden[*account].is_empty()).collect_vec();
    candidates.shuffle(random);
    let (mut readers, mut follows) = (Vec::new(), BTreeSet::new());
    for reader in candidates.into_iter().take(MOST_READERS) {
        follows.extend(follows_of(&graph, graph[reader].iter().copied().chain([reader])));
        follows.extend(followers[reader].iter().map(|follower| (*follower, reader)));
        readers.push(reader);
        if follows.len() >= most_follows {
            break;
        }
    }
    let mut follows = Vec::from_iter(follows);
    follows.shuffle(random);

    eprintln!("suggestions: loading {} follows around {} readers", follows.len(), readers.len());
    let app = TestApp::start().await;
    // Without the consumers there is no chart of the most followed, which a part of a graph would bias our way.
    app.pause().await;
    let accounts =
        follows.iter().flat_map(|(follower, followee)| [*follower, *followee]).unique().collect_vec();
    let users: HashMap<_, _> = accounts.iter().copied().zip(acted_for(&app, accounts.len()).await).collect();
    for_all(&follows, async |(follower, followee)| users[follower].follow(&users[followee]).await).await;
    let by_id: HashMap<_, _> = users.iter().map(|(account, user)| (user.id.as_str(), *account)).collect();

    let (mut ours, mut baseline, before) = (0.0, 0.0, app.usage("search").await);
    for &reader in &readers {
        let recall = |top: Vec<usize>| {
            let found = top.iter().filter(|account| hidden[reader].contains(account)).count();
            100.0 * found as f64 / (hidden[reader].len() * readers.len()) as f64
        };
        let path = format!("/2/users/{}/suggestions?max_results={TOP}", users[&reader].id);
        let page = users[&reader].get(&path).await.success();
        let suggested = page["data"].as_array().into_iter().flatten();
        ours += recall(suggested.map(|user| by_id[user["id"].as_str().unwrap()]).collect());
        let is_new = |account: &usize| *account != reader && !graph[reader].contains(account);
        baseline += recall(famous.iter().copied().filter(is_new).take(TOP).collect());
    }
    let used = app.usage("search").await - before;

    let mut table = Table::new("Suggestions");
    table.add("Accounts in the graph", graph.len() as f64, Target::None);
    table.add("Readers sampled, of those who follow ten or more", readers.len() as f64, Target::None);
    table.add("Recall@10 of the most followed, %", baseline, Target::None);
    table.add("Recall@10 of the suggestions, %", ours, Target::AtLeast((1.5 * baseline).ceil()));
    table.add("Read units for a request, mean", used.read_units / readers.len() as f64, Target::None);
    table
}

fn follows_of(graph: &Graph, accounts: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, usize)> {
    accounts.flat_map(|follower| graph[follower].iter().map(move |followee| (follower, *followee)))
}
