//! Every live search shares a word with the tweets, and one of them matches.

use std::time::Instant;

use flockline::Options;
use flockline_testing::{Socket, TestApp};
use futures::{StreamExt, stream};

use crate::report::{Table, Target, percentile};
use crate::rig::{AT_ONCE, acted_for};

const FEW: usize = 100;
const QUERIES_PER_SOCKET: usize = 20;
const TWEETS: usize = 50;

pub async fn measure(table: &mut Table, many: usize) {
    let few = milliseconds_per_tweet(table, FEW).await;
    let ratio = milliseconds_per_tweet(table, many).await / few;
    table.add(format!("Time with {many} live searches over time with {FEW}"), ratio, Target::AtMost(10.0));
}

async fn milliseconds_per_tweet(table: &mut Table, queries: usize) -> f64 {
    let app = TestApp::unguarded(Options::default()).await;
    let mut sockets = subscribe(&app, queries).await;
    let author = app.account("author").await;
    app.settle().await;
    app.pause().await;
    let read_units = async || app.usage("ingest").await.read_units + app.usage("push").await.read_units;
    let (before, mut times) = (read_units().await, Vec::new());
    for _ in 0..TWEETS {
        author.post("a tweet of ordinary length about coffee and w1").await;
        let start = Instant::now();
        app.work_off("IngestQueue").await;
        app.work_off("PushQueue").await;
        times.push(start.elapsed());
    }
    let read = (read_units().await - before) / TWEETS as f64;
    assert_eq!(sockets[0].tweets().await.len(), TWEETS);

    app.stack.stop().await;
    let median = percentile(times.iter().map(|time| time.as_secs_f64()), 50) * 1000.0;
    table.add(
        format!("{queries} live searches: ms to index, match and push a tweet, median"),
        median,
        Target::None,
    );
    table.add(format!("{queries} live searches: read units for it"), read, Target::None);
    median
}

async fn subscribe(app: &TestApp, queries: usize) -> Vec<Socket> {
    let readers = acted_for(app, queries.div_ceil(QUERIES_PER_SOCKET)).await;
    let sockets = readers.iter().enumerate().map(async |(index, reader)| {
        let mut socket = reader.connect().await;
        for number in (index * QUERIES_PER_SOCKET..queries).take(QUERIES_PER_SOCKET) {
            socket.track(&format!("coffee w{number}")).await;
        }
        socket
    });
    stream::iter(sockets).buffered(AT_ONCE).collect().await
}
