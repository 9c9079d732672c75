//! A stack whose calls are watched.

use std::ops::Deref;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flockline::{Call, Interceptor, Options, Usage};
use flockline_testing::{TestApp, User, owned};
use futures::{StreamExt, stream};
use parking_lot::Mutex;
use serde_json::json;

use crate::data::Graph;

/// Long enough that calls which are made together always overlap.
const ROUND_TRIP: Duration = Duration::from_millis(20);
pub const AT_ONCE: usize = 16;

/// While a measurement is on, when each call began and ended.
type Spans = Arc<Mutex<Option<Vec<(Instant, Instant)>>>>;

pub struct Rig {
    app: TestApp,
    spans: Spans,
}

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub read_units: f64,
    pub write_units: f64,
    pub requests: f64,
    /// The longest chain of calls of which each began after the one before had ended.
    pub round_trips: f64,
}

impl Rig {
    pub async fn with(parameters: &[(&str, &str)]) -> Self {
        Self::launch(Options { parameters: owned(parameters), ..Options::default() }).await
    }

    pub async fn launch(options: Options) -> Self {
        let spans = Spans::default();
        let shared = spans.clone();
        let watch = Interceptor::new(move |call| watch(call, shared.clone()));
        let app = TestApp::unguarded(Options { interceptor: Some(watch), ..options });
        Self { app: app.await, spans }
    }

    /// What `function` spends on `request`, from cold caches.
    pub async fn cost<T>(&self, function: &str, request: impl Future<Output = T>) -> (T, Cost) {
        self.settle().await;
        self.pause().await;
        let before = self.usage(function).await;
        let (answer, round_trips) = self.count_round_trips(request).await;
        let Usage { read_units, write_units, requests, .. } = self.usage(function).await - before;
        self.resume().await;
        (answer, Cost { read_units, write_units, requests: requests as f64, round_trips })
    }

    /// Slows every call down while `work` runs.
    pub async fn count_round_trips<T>(&self, work: impl Future<Output = T>) -> (T, f64) {
        *self.spans.lock() = Some(Vec::new());
        let answer = work.await;
        let mut spans = self.spans.lock().take().unwrap();

        // Taking the call that ends first, again and again, gives the longest chain.
        spans.sort_by_key(|(_, end)| *end);
        let (mut round_trips, mut free) = (0.0, None);
        for (start, end) in spans {
            if free.is_none_or(|free| start >= free) {
                (round_trips, free) = (round_trips + 1.0, Some(end));
            }
        }
        (answer, round_trips)
    }

    /// Accounts named `prefix0`, `prefix1` and so on.
    pub async fn named_crowd(&self, prefix: &str, size: usize) -> Vec<User> {
        let names = (0..size).map(|index| format!("{prefix}{index}"));
        stream::iter(names).map(async |name| self.account(&name).await).buffered(AT_ONCE).collect().await
    }
}

async fn watch(
    call: Call,
    spans: Spans,
) -> Result<flockline::Reply, aws_sdk_dynamodb::error::ConnectorError> {
    if spans.lock().is_none() || call.function() == "sweep" {
        return call.send().await;
    }
    let start = Instant::now();
    tokio::time::sleep(ROUND_TRIP).await;
    let reply = call.send().await;
    spans.lock().iter_mut().for_each(|spans| spans.push((start, Instant::now())));
    reply
}

impl Deref for Rig {
    type Target = TestApp;

    fn deref(&self) -> &TestApp {
        &self.app
    }
}

pub async fn for_all<T>(items: impl IntoIterator<Item = T>, work: impl AsyncFn(T)) {
    stream::iter(items).for_each_concurrent(AT_ONCE, |item| work(item)).await;
}

/// Accounts for which one service token acts, as in an import.
pub async fn acted_for(app: &TestApp, count: usize) -> Vec<User> {
    let service = app.sign_in(json!({"subject": "loader", "service": true})).await;
    let sign_up = async |name: String| User::sign_up(service.with_header("x-act-as", &name), &name).await;
    stream::iter((0..count).map(acted_name)).map(sign_up).buffered(AT_ONCE).collect().await
}

pub fn acted_name(index: usize) -> String {
    format!("member{index}")
}

/// Makes the follows and counts them. No one has posted yet, so fanout and `notify` are spared their jobs.
pub async fn load_follows(app: &TestApp, users: &[User], graph: &Graph) {
    app.pause().await;
    let follows = graph.iter().zip(users).flat_map(|(all, user)| all.iter().map(move |other| (user, *other)));
    for_all(follows, async |(user, other)| user.follow(&users[other]).await).await;
    settle_without_fanout(app).await;
}

/// The consumers must be paused, and run again afterwards.
pub async fn settle_without_fanout(app: &TestApp) {
    app.hold("FanoutQueue").await;
    app.hold("NotifyQueue").await;
    app.resume().await;
    app.settle().await;
}
