//! One celebrity posts one tweet, which everybody reads, likes, retweets and searches for.
//!
//! It plays a 300th of Twitter's load, with a 300th of its environments, on a clock that moves only when told.
//! A key that they all share is then multiplied by 300. That overstates what happens once a round, whatever the load.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use flockline::Options;
use flockline_local::Overrides;
use flockline_model::Clock;
use flockline_testing::{TestApp, Tweet, User, owned};
use itertools::Itertools;
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::Value;

use crate::report::{Table, Target};
use crate::rig::{acted_for, for_all};

const PARAMETERS: [(&str, &str); 6] = [
    ("StaleSeconds", "1"),
    ("TrailSeconds", "20"),
    ("JournalShards", "8"),
    ("SearchShards", "32"),
    // Both stand for larger ones, since the fans are few.
    ("CrowdThreshold", "50"),
    ("CelebrityThreshold", "50"),
];
const SCALE: usize = 300;
const WARMING_SECONDS: usize = 10;
/// As long as counts trail, so that each environment reads them once.
const SECONDS: usize = 20;
const FANS: usize = 2100;
/// In a second.
const PAGES: usize = 300_000;
const LIKES: usize = 20_000;
const RETWEETS: usize = 4_600;
const SEARCHES: usize = 6_000;
const DELETES: usize = 300;
/// A 300th of 6,000 for reading, and of 600 for each other function.
const READING_ENVIRONMENTS: usize = 20;
const OTHER_ENVIRONMENTS: usize = 2;
const SHOWN: usize = 12;

struct Crowd {
    app: TestApp,
    now: Arc<Mutex<Timestamp>>,
    fans: Vec<User>,
    tweet: Tweet,
}

pub async fn measure() -> Table {
    let now = Arc::new(Mutex::new(Timestamp::now()));
    let hands = Arc::clone(&now);
    let environments = READING_ENVIRONMENTS.try_into().unwrap();
    let options = Options { parameters: owned(&PARAMETERS), environments, ..Options::default() };
    let overrides = Overrides { clock: Clock::new(move || *hands.lock()), ..Overrides::default() };
    let app = TestApp::launch_with(options, overrides).await;
    let (star, fans) = (app.account("star").await, acted_for(&app, FANS).await);
    for_all(&fans, async |fan| fan.follow(&star).await).await;
    app.settle().await;
    app.stack.freeze(None, READING_ENVIRONMENTS - OTHER_ENVIRONMENTS).await;
    app.stack.freeze(Some("ReadTimelineFunction"), 0).await;
    let mut listener = star.connect().await;
    listener.track("eclipse").await;
    app.pause().await;

    let crowd = Crowd { tweet: star.post("an eclipse, right now").await, app, now, fans };
    // The first seconds make the tweet crowded.
    crowd.play(0..WARMING_SECONDS).await;
    crowd.app.take_busiest_keys().await;
    crowd.play(WARMING_SECONDS..WARMING_SECONDS + SECONDS).await;
    busiest(&crowd.app.stack.keys().await, &[(&star.id, "STAR"), (&crowd.tweet.id, "TWEET")])
}

impl Crowd {
    async fn play(&self, seconds: std::ops::Range<usize>) {
        for second in seconds {
            let turns = |rate: usize| {
                (second * rate / SCALE..(second + 1) * rate / SCALE).map(|it| &self.fans[it % FANS])
            };
            self.work_off_queues().await;
            for fan in turns(PAGES) {
                fan.home_page("expansions=author_id&tweet.fields=public_metrics&user.fields=public_metrics")
                    .await;
            }
            for fan in turns(LIKES) {
                fan.like(&self.tweet).await;
            }
            for fan in turns(RETWEETS) {
                fan.add("retweets", serde_json::json!({"tweet_id": self.tweet.id})).await.success();
            }
            for fan in turns(SEARCHES) {
                fan.get("/2/tweets/search/recent?query=eclipse").await.success();
            }
            for fan in turns(DELETES) {
                fan.delete_tweet(&fan.post("oops").await).await;
            }
            self.work_off_queues().await;
            *self.now.lock() += Duration::from_secs(1);
            // The queue holds a round's gathering back by the real time.
            if self.now.lock().as_second() % 2 == 0 {
                tokio::time::sleep(Duration::from_millis(3100)).await;
                self.work_off("TallyQueue").await;
            }
        }
    }

    async fn work_off_queues(&self) {
        for queue in
            ["FanoutQueue", "BulkFanoutQueue", "IngestQueue", "TallyQueue", "NotifyQueue", "PushQueue"]
        {
            self.work_off(queue).await;
        }
    }

    /// In batches as full as a busy queue's.
    async fn work_off(&self, queue: &str) {
        for batch in self.app.hold(queue).await.chunks(10) {
            self.app.deliver(queue, batch).await;
        }
    }
}

/// The shards of one list count as their mean, since so small a slice fills them unevenly by chance.
fn busiest(keys: &[Value], names: &[(&str, &str)]) -> Table {
    let mut families = BTreeMap::<String, Vec<[f64; 2]>>::new();
    for usage in keys {
        let key = names
            .iter()
            .fold(usage["key"].as_str().unwrap().to_owned(), |key, (id, name)| key.replace(id, name));
        let table = usage["table"].as_str().unwrap().trim_end_matches("Table");
        let is_of_another =
            key.split('#').any(|part| part.len() > 15 && part.bytes().all(|it| it.is_ascii_digit()));
        // More load brings more such keys, and not more to each.
        if is_of_another || key.starts_with("subject#") || table == "Outbox" {
            continue;
        }
        let key = key.split('#').map(|part| if part.parse::<u8>().is_ok() { "n" } else { part }).join("#");
        let index = usage["index"].as_str().map(|index| format!(", index `{index}`")).unwrap_or_default();
        let units = ["read_units", "write_units"].map(|kind| usage[kind].as_f64().unwrap());
        families.entry(format!("{table}{index}: `{key}`")).or_default().push(units);
    }
    let shares = families.into_iter().flat_map(|(family, shards)| {
        [("read", 3000.0), ("written", 1000.0)].into_iter().enumerate().map(move |(kind, (verb, limit))| {
            let mean = shards.iter().map(|units| units[kind]).sum::<f64>() / shards.len() as f64;
            (format!("{family}, {verb}"), 100.0 * mean * SCALE as f64 / SECONDS as f64 / limit)
        })
    });
    let mut table = Table::new("Hot keys, in per cent of a partition's limit");
    for (key, share) in shares.sorted_by(|a, b| b.1.total_cmp(&a.1)).take(SHOWN) {
        table.add(key, share, Target::AtMost(50.0));
    }
    table
}
