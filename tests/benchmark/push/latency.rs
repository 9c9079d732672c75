//! Accounts drawn at random post at a steady rate, whether or not the stack keeps up. All their followers take
//! deliveries, and some of those have a socket open.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use flockline::Options;
use flockline_testing::{Socket, TestApp, User};
use futures::future::join_all;
use futures::{StreamExt, stream};
use itertools::Itertools;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::load::Load;
use crate::data::Graph;
use crate::report::{Table, Target, percentile};
use crate::rig::{AT_ONCE, acted_for, for_all};

const WARM_UP_SECONDS: u32 = 3;

struct Posted {
    author: usize,
    id: String,
    at: Instant,
}

/// When each tweet came down one socket, by id.
type Heard = HashMap<String, Vec<Instant>>;

pub async fn measure(table: &mut Table, graph: &Graph, load: &Load) {
    let random = &mut StdRng::seed_from_u64(4);
    let posts = load.rate * (WARM_UP_SECONDS + load.seconds);
    let authors = (0..posts).map(|_| random.random_range(0..graph.len())).collect_vec();
    let app = TestApp::unguarded(Options::default()).await;
    let users = load_audiences(&app, graph, &authors.iter().copied().collect(), load.sockets).await;

    let mut accounts = users.keys().copied().sorted().collect_vec();
    accounts.shuffle(random);
    let online = accounts.into_iter().cycle().take(load.sockets).collect_vec();
    let done = CancellationToken::new();
    let sockets = stream::iter(&online).map(|account| users[account].watch_home()).buffered(AT_ONCE);
    let listeners: Vec<_> = sockets.map(|socket| tokio::spawn(listen(socket, done.clone()))).collect().await;

    let posted = post_steadily(&users, &authors, load.rate).await;
    app.settle().await;
    done.cancel();

    let (mut waits, mut lost, mut repeated) = (Vec::new(), 0, 0);
    let measured = &posted[(load.rate * WARM_UP_SECONDS) as usize..];
    for (reader, listener) in online.into_iter().zip(listeners) {
        let heard = listener.await.unwrap();
        for post in measured.iter().filter(|it| it.author == reader || graph[reader].contains(&it.author)) {
            match heard.get(&post.id) {
                Some(times) => {
                    waits.push(times[0] - post.at);
                    repeated += times.len() - 1;
                }
                None => lost += 1,
            }
        }
    }
    app.stack.stop().await;
    table.add("Sockets on home", load.sockets as f64, Target::None);
    table.add("Posts a second", load.rate.into(), Target::None);
    table.add("Pushes a second", waits.len() as f64 / f64::from(load.seconds), Target::None);
    for (percent, target) in [(50, 50.0), (95, 150.0), (99, 300.0)] {
        let wait = percentile(waits.iter().map(Duration::as_secs_f64), percent) * 1000.0;
        table.add(
            format!("From the post's request to the socket, p{percent}, ms"),
            wait,
            Target::AtMost(target),
        );
    }
    table.add("Pushes lost", lost.into(), Target::AtMost(0.0));
    table.add("Pushes repeated", repeated as f64, Target::None);
}

/// The rest of a large graph would take long to load, and no tweet would pass through it.
async fn load_audiences(
    app: &TestApp,
    graph: &Graph,
    authors: &BTreeSet<usize>,
    sockets: usize,
) -> HashMap<usize, User> {
    let edges =
        graph.iter().enumerate().flat_map(|(reader, all)| all.iter().map(move |other| (reader, *other)));
    let follows = edges.filter(|(_, followee)| authors.contains(followee)).collect_vec();
    let mut accounts: BTreeSet<_> =
        follows.iter().map(|(follower, _)| follower).chain(authors).copied().collect();
    // A short run reaches few accounts, and each may hold only so many sockets.
    let bystanders = (0..graph.len()).filter(|account| !accounts.contains(account));
    accounts.extend(bystanders.take(sockets.saturating_sub(accounts.len())).collect_vec());
    eprintln!("push: loading {} follows among {} accounts", follows.len(), accounts.len());
    let users: HashMap<_, _> = accounts.iter().copied().zip(acted_for(app, accounts.len()).await).collect();
    for_all(&follows, async |(follower, followee)| users[follower].follow(&users[followee]).await).await;
    app.settle().await;
    users
}

/// A post is timed from when it was due, so that a stall of the sender's own counts too.
async fn post_steadily(users: &HashMap<usize, User>, authors: &[usize], rate: u32) -> Vec<Posted> {
    let start = Instant::now();
    let posts = (0..).zip(authors).map(async |(turn, &author)| {
        let at = start + Duration::from_secs(turn) / rate;
        sleep_until(at).await;
        Posted {
            author,
            id: users[&author].post("a tweet of ordinary length, with nothing much to say").await.id,
            at,
        }
    });
    join_all(posts).await
}

async fn listen(mut socket: Socket, done: CancellationToken) -> Heard {
    let mut frames = Vec::new();
    while let Some(frame) = done.run_until_cancelled(socket.frame()).await {
        frames.push((frame, Instant::now()));
    }
    // Only now, because real clients do not parse on the server's cores.
    let mut events: Vec<(serde_json::Value, _)> =
        frames.iter().map(|(frame, at)| (serde_json::from_str(frame).unwrap(), *at)).collect();
    events.extend(socket.events().await.into_iter().map(|event| (event, Instant::now())));
    events
        .iter()
        .filter_map(|(event, at)| Some((event["data"]["id"].as_str()?.to_owned(), *at)))
        .into_group_map()
}
