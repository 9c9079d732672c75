//! From a post's request until its last follower can see it, with AWS's round trips and a new table's throughput.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use aws_sdk_dynamodb::error::ConnectorError;
use base64::prelude::{BASE64_STANDARD, Engine};
use flockline::{Call, Interceptor, Options, Reply};
use flockline_model::Entry;
use flockline_testing::{TestApp, User, tweets_in};
use itertools::Itertools;
use parking_lot::Mutex;
use reqwest::StatusCode;
use serde_json::Value;
use tokio::time::sleep;

use crate::data::Graph;
use crate::output::{Bar, Output};
use crate::padding;
use crate::report::{Table, Target, percentile};
use crate::rig::{acted_for, for_all, load_follows};

const ROUND_TRIP: Duration = Duration::from_millis(5);
/// The table saves up at most one second of them.
const WRITE_UNITS_PER_SECOND: f64 = 4000.0;
/// The template's `CelebrityThreshold`.
const READERS: usize = 10_000;
/// Followers, and how many tweets are timed.
const AUDIENCES: [(usize, usize); 3] = [(100, 100), (1000, 30), (READERS - 1, 15)];
const BURST: usize = 5;
/// The most followers that are served from the fast queue, and so without a pace.
const UNPACED: usize = 250;
const BEHIND_THE_BURST: usize = 40;
const BY_THE_CELEBRITY: usize = 30;
const TARGET_SECONDS: f64 = 5.0;
const PATIENCE: Duration = Duration::from_mins(3);

/// The services as AWS runs them.
struct Cloud {
    units_left: f64,
    refilled: Instant,
    throttled: usize,
    /// By tweet, the timelines that have it, and when the last one got it.
    appends: HashMap<String, (HashSet<String>, Instant)>,
}

/// `None` while the accounts are being loaded.
type Shared = Arc<Mutex<Option<Cloud>>>;

pub async fn measure(output: &Output) -> Table {
    let cloud = Shared::default();
    let shared = cloud.clone();
    let interceptor = Some(Interceptor::new(move |call| relay(call, shared.clone())));
    let app = TestApp::unguarded(Options { interceptor, ..Options::default() }).await;
    let (readers, authors) = load(&app).await;
    *cloud.lock() =
        Some(Cloud { units_left: 0.0, refilled: Instant::now(), throttled: 0, appends: HashMap::new() });

    let mut cases = Vec::new();
    for (author, (followers, tweets)) in authors.iter().zip(AUDIENCES) {
        let mut waits = Vec::new();
        for _ in 0..tweets {
            waits.push(reach_all(&cloud, author, followers).await);
            app.settle().await;
        }
        cases.push((format!("{followers} followers"), waits));
    }

    let (small, large) = (&authors[0], &authors[2]);
    let bursts = [(vec![large; BURST], READERS - 1), (authors[AUDIENCES.len()..].iter().collect(), UNPACED)];
    for (burst, followers) in bursts {
        if followers == UNPACED {
            for_all(&burst, async |author| _ = author.post("one of a burst").await).await;
        } else {
            for author in &burst {
                author.post("one of a burst").await;
                // Long enough that one author's tweets are not merged into one delivery.
                sleep(Duration::from_millis(100)).await;
            }
        }
        let mut waits = Vec::new();
        for _ in 0..BEHIND_THE_BURST {
            waits.push(reach_all(&cloud, small, AUDIENCES[0].0).await);
        }
        app.settle().await;
        cases.push((format!("{}, behind {} to {followers}", AUDIENCES[0].0, burst.len()), waits));
    }

    readers[READERS - 1].follow(large).await;
    app.settle().await;
    let mut waits = Vec::new();
    for _ in 0..BY_THE_CELEBRITY {
        waits.push(reach_a_page(large, &readers[0]).await);
    }
    cases.push((format!("A celebrity with {READERS}"), waits));

    let mut table = Table::new("Lag");
    let mut bars = Vec::new();
    for (label, waits) in cases {
        let [median, worst] = [50, 99].map(|rank| percentile(waits.iter().map(Duration::as_secs_f64), rank));
        table.add(format!("{label}: p50 of {}, s", waits.len()), median, Target::None);
        table.add(format!("{label}: p99, s"), worst, Target::AtMost(TARGET_SECONDS));
        bars.push(Bar { label, value: worst, is_ours: true });
    }
    table.add("Writes that were throttled", cloud.lock().as_ref().unwrap().throttled as f64, Target::None);
    output.plot("lag", "Seconds until the last follower can see a tweet, p99", &bars);
    table
}

async fn load(app: &TestApp) -> (Vec<User>, Vec<User>) {
    eprintln!("lag: loading {READERS} readers");
    let mut users = acted_for(app, READERS + AUDIENCES.len() + READERS / UNPACED).await;
    let followed = |reader| {
        let timed = (READERS..).zip(AUDIENCES).filter(move |(_, (size, _))| reader < *size).map(|it| it.0);
        timed.chain([READERS + AUDIENCES.len() + reader / UNPACED])
    };
    let graph: Graph = (0..READERS).map(|reader| followed(reader).collect()).collect();
    load_follows(app, &users, &graph).await;
    let ids = users.iter().map(|user| user.id.parse().unwrap()).collect_vec();
    let entries = padding::entries(&ids[..200], &[]);
    for_all(&ids, async |reader| padding::fill_home(app, *reader, &entries).await).await;
    let authors = users.split_off(READERS);
    (users, authors)
}

async fn reach_all(cloud: &Shared, author: &User, followers: usize) -> Duration {
    let start = Instant::now();
    let tweet = author.post("a tweet of ordinary length, with nothing much to say").await;
    loop {
        sleep(Duration::from_millis(20)).await;
        // The author's own home is one more.
        match cloud.lock().as_ref().unwrap().appends.get(&tweet.id) {
            Some((timelines, last)) if timelines.len() > followers => return *last - start,
            _ => assert!(start.elapsed() < PATIENCE, "tweet {} has not reached everyone", tweet.id),
        }
    }
}

/// The follower has just read the feed, so its cached copy has most of its life before it.
async fn reach_a_page(celebrity: &User, follower: &User) -> Duration {
    let (start, tweet) = (Instant::now(), celebrity.post("hello, everyone").await);
    while !tweets_in(&follower.home_page("max_results=1").await).contains(&tweet) {
        assert!(start.elapsed() < PATIENCE, "tweet {} has not reached a page", tweet.id);
    }
    start.elapsed()
}

async fn relay(call: Call, cloud: Shared) -> Result<Reply, ConnectorError> {
    if cloud.lock().is_none() {
        return call.send().await;
    }
    sleep(ROUND_TRIP).await;
    let is_write = matches!(call.operation(), "UpdateItem" | "PutItem");
    let request: Value = if is_write { serde_json::from_slice(call.body()).unwrap() } else { Value::Null };
    if request["TableName"] != "TimelinesTable" {
        return call.send().await;
    }
    if !cloud.lock().as_mut().unwrap().admits_a_write() {
        return Ok(Reply::new(StatusCode::BAD_REQUEST, r#"{"__type": "ThrottlingException"}"#));
    }
    let reply = call.send().await?;
    cloud.lock().as_mut().unwrap().record(&request, &reply);
    Ok(reply)
}

impl Cloud {
    fn admits_a_write(&mut self) -> bool {
        let since = std::mem::replace(&mut self.refilled, Instant::now()).elapsed().as_secs_f64();
        self.units_left = (self.units_left + since * WRITE_UNITS_PER_SECOND).min(WRITE_UNITS_PER_SECOND);
        self.throttled += usize::from(self.units_left <= 0.0);
        self.units_left > 0.0
    }

    fn record(&mut self, request: &Value, reply: &Reply) {
        self.units_left -= reply.units();
        let appended = request["ExpressionAttributeValues"][":entries"]["L"].as_array();
        for packed in appended.filter(|_| reply.status.is_success()).into_iter().flatten() {
            let entry =
                Entry::unpack(&BASE64_STANDARD.decode(packed["B"].as_str().unwrap()).unwrap()).unwrap();
            let (timelines, last) =
                self.appends.entry(entry.id.to_string()).or_insert((HashSet::new(), Instant::now()));
            if timelines.insert(request["Key"]["pk"].to_string()) {
                *last = Instant::now();
            }
        }
    }
}
