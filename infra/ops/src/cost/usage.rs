//! What a workload takes of each service in a month. [`Units`] are measured, and every constant here is either
//! the template's or an assumption, which docs/reference/cost.md lists.

use serde::Deserialize;

use super::warmth::Page;

pub const DAYS: f64 = 30.0;
const MINUTES: f64 = DAYS * 24.0 * 60.0;
const GB: f64 = 1024.0 * 1024.0 * 1024.0;

pub const ROUND_TRIP_MS: f64 = 5.0;
pub const MEMORY_MB: f64 = 512.0;
/// The memory at which Lambda gives a function a whole core.
const MB_PER_CORE: f64 = 1769.0;

const QUEUES: f64 = 8.0;
/// Five long polls of 20 s, side by side. Lambda may make do with two.
const EMPTY_RECEIVES_PER_MINUTE: f64 = 15.0;
const ALARMS: f64 = 22.0;
const DASHBOARDS: f64 = 1.0;
/// `DeliveryLag` and `Errors`.
const METRICS: f64 = 2.0;
/// One scan of the empty outbox, and a look at the timers.
const SWEEP: Operation = Operation {
    invocations: 1.0,
    queue_requests: 0.0,
    read_units: 3.0,
    write_units: 0.0,
    cpu_ms: 0.5,
    round_trips: 1.0,
};
/// `notify` reads every tweet and its author's fans, even if there is no one to tell.
const NOTIFYING: Operation = Operation {
    invocations: 1.0,
    queue_requests: 0.0,
    read_units: 2.0,
    write_units: 0.0,
    cpu_ms: 0.5,
    round_trips: 2.0,
};

/// Lambda's own lines at the start and the end.
const INVOCATION_LOG_BYTES: f64 = 300.0;
const ACCESS_LOG_BYTES: f64 = 250.0;
const METRIC_LOG_BYTES: f64 = 250.0;

// These include the 100 bytes that DynamoDB adds to each row.
const ACCOUNT_BYTES: f64 = 700.0;
const FOLLOW_BYTES: f64 = 500.0;
const TWEET_BYTES: f64 = 600.0;
const TIMELINE_BYTES: f64 = 11_000.0;
const POSTINGS_BYTES: f64 = 3_200.0;

/// The rates are for all users together, in a day.
#[derive(Clone, Copy, Default)]
pub struct Workload {
    pub users: f64,
    pub followers: f64,
    pub posts: f64,
    pub reads: f64,
    pub polls: f64,
    pub searches: f64,
    pub pushes: f64,
    pub months_stored: f64,
    /// Those that serve pages.
    pub environments: f64,
}

impl Workload {
    /// A tweet also goes to its author's own home.
    pub fn deliveries(&self) -> f64 {
        self.posts * (self.followers + 1.0)
    }
}

#[derive(Deserialize)]
pub struct Units {
    post: Operation,
    indexing: Operation,
    counting: Operation,
    delivery: Operation,
    home_read: Operation,
    empty_poll: Operation,
    search: Operation,
    push: Operation,
}

impl Units {
    pub fn set_page(&mut self, Page { read_units, cpu_ms, .. }: Page) {
        self.home_read = Operation { read_units, cpu_ms, ..self.home_read };
    }
}

/// What one operation takes.
#[derive(Clone, Copy, Deserialize)]
struct Operation {
    invocations: f64,
    /// The function's own calls to SQS, without the poller's.
    queue_requests: f64,
    read_units: f64,
    write_units: f64,
    cpu_ms: f64,
    /// Calls that wait for one another. Unlike the rest, this is for one invocation.
    round_trips: f64,
}

impl Operation {
    /// The benchmark runs without rate limits. A deployed stack first adds one to a small counter.
    fn rate_limited(self) -> Self {
        Self { write_units: self.write_units + 1.0, round_trips: self.round_trips + 1.0, ..self }
    }

    fn gb_seconds(self) -> f64 {
        let waiting = self.invocations * self.round_trips * ROUND_TRIP_MS;
        let computing = self.cpu_ms * MB_PER_CORE / MEMORY_MB;
        (waiting + computing) / 1000.0 * MEMORY_MB / 1024.0
    }
}

#[derive(Clone, Copy)]
enum Trigger {
    Request,
    Queue,
    Schedule,
}

#[derive(Default)]
pub struct Usage {
    pub read_units: f64,
    pub write_units: f64,
    pub stored_gb: f64,
    pub recoverable_gb: f64,
    pub invocations: f64,
    pub gb_seconds: f64,
    pub queue_requests: f64,
    pub api_requests: f64,
    pub frames: f64,
    pub logged_gb: f64,
    pub metrics: f64,
    pub alarms: f64,
    pub dashboards: f64,
}

impl Usage {
    pub fn of(workload: &Workload, units: &Units) -> Self {
        let (posts, deliveries) = (workload.posts * DAYS, workload.deliveries() * DAYS);
        // The benchmark's deliveries share invocations, but the smallest audience still takes a whole one.
        let invocations = units.delivery.invocations.max(1.0 / (workload.followers + 1.0));
        let delivery = Operation { invocations, ..units.delivery };

        let tweets = posts * workload.months_stored;
        let truth =
            workload.users * (ACCOUNT_BYTES + workload.followers * FOLLOW_BYTES) + tweets * TWEET_BYTES;
        let derived = workload.users * TIMELINE_BYTES + tweets * POSTINGS_BYTES;

        let mut usage = Self {
            stored_gb: (truth + derived) / GB,
            recoverable_gb: truth / GB,
            queue_requests: QUEUES * EMPTY_RECEIVES_PER_MINUTE * MINUTES,
            frames: workload.pushes * DAYS,
            logged_gb: deliveries * delivery.invocations * METRIC_LOG_BYTES / GB,
            metrics: METRICS,
            alarms: ALARMS,
            dashboards: DASHBOARDS,
            ..Self::default()
        };
        usage.add(MINUTES, SWEEP, Trigger::Schedule);
        usage.add(posts, units.post.rate_limited(), Trigger::Request);
        usage.add(posts, units.indexing, Trigger::Queue);
        usage.add(posts, units.counting, Trigger::Queue);
        usage.add(posts, NOTIFYING, Trigger::Queue);
        usage.add(deliveries, delivery, Trigger::Queue);
        usage.add(workload.reads * DAYS, units.home_read, Trigger::Request);
        usage.add(workload.polls * DAYS, units.empty_poll, Trigger::Request);
        usage.add(workload.searches * DAYS, units.search.rate_limited(), Trigger::Request);
        usage.add(workload.pushes * DAYS, units.push, Trigger::Queue);
        usage
    }

    fn add(&mut self, times: f64, operation: Operation, trigger: Trigger) {
        let invocations = times * operation.invocations;
        self.read_units += times * operation.read_units;
        self.write_units += times * operation.write_units;
        self.invocations += invocations;
        self.gb_seconds += times * operation.gb_seconds();
        self.queue_requests += times * operation.queue_requests;
        self.logged_gb += invocations * INVOCATION_LOG_BYTES / GB;
        match trigger {
            Trigger::Request => {
                self.api_requests += times;
                self.logged_gb += times * ACCESS_LOG_BYTES / GB;
            }
            // The poller receives the batch, and deletes it.
            Trigger::Queue => self.queue_requests += 2.0 * invocations,
            Trigger::Schedule => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 5.12 ms on 512/1769 of a core take 17.69 ms.
    const ONE_CALL: Operation = Operation {
        invocations: 1.0,
        queue_requests: 0.0,
        read_units: 2.0,
        write_units: 0.0,
        cpu_ms: 5.12,
        round_trips: 1.0,
    };

    fn units() -> Units {
        Units {
            post: Operation { queue_requests: 3.0, write_units: 7.0, ..ONE_CALL },
            indexing: Operation { write_units: 20.0, ..ONE_CALL },
            counting: Operation { write_units: 4.0, ..ONE_CALL },
            delivery: Operation { invocations: 0.1, write_units: 1.5, round_trips: 6.0, ..ONE_CALL },
            home_read: Operation { read_units: 30.0, round_trips: 3.0, ..ONE_CALL },
            empty_poll: ONE_CALL,
            search: Operation { read_units: 10.0, ..ONE_CALL },
            push: Operation { invocations: 0.5, write_units: 1.0, ..ONE_CALL },
        }
    }

    /// What the workload adds to an idle stack's usage.
    #[track_caller]
    fn assert_adds(workload: Workload, measure: fn(&Usage) -> f64, expected: f64) {
        let [busy, idle] = [workload, Workload::default()].map(|it| measure(&Usage::of(&it, &units())));
        assert!((busy - idle - expected).abs() < 1e-4, "{} is not {expected}", busy - idle);
    }

    #[test]
    fn an_idle_stack_polls_its_queues_and_sweeps() {
        let idle = Usage::of(&Workload::default(), &units());
        assert_eq!(
            (idle.queue_requests, idle.invocations, idle.read_units),
            (5_184_000.0, 43_200.0, 129_600.0)
        );
        assert_eq!((idle.write_units, idle.api_requests, idle.stored_gb), (0.0, 0.0, 0.0));
    }

    #[test]
    fn the_idle_floor_counts_what_the_template_declares() {
        let template = flockline_template::TEXT;
        let count = |line: &str| template.lines().filter(|it| it.trim().starts_with(line)).count() as f64;
        assert_eq!(count("Type: SQS"), QUEUES);
        assert_eq!(count("Type: AWS::CloudWatch::Alarm"), ALARMS);
        assert_eq!(count("Type: AWS::CloudWatch::Dashboard"), DASHBOARDS);
        let sizes = ["".into(), MEMORY_MB.to_string(), MB_PER_CORE.to_string()];
        assert_eq!(sizes.map(|size| count(&format!("MemorySize: {size}"))), [2.0, 1.0, 1.0]);
    }

    #[test]
    fn a_tweet_pays_for_every_function_that_it_reaches() {
        // 30 tweets in the month, each to 20 timelines in 2 invocations.
        let workload = Workload { posts: 1.0, followers: 19.0, ..Workload::default() };
        assert_adds(workload, |it| it.write_units, 1860.0); // 30 × (1 + 7 + 20 + 4 + 30)
        assert_adds(workload, |it| it.read_units, 1440.0); // 30 × 24 × 2
        assert_adds(workload, |it| it.invocations, 180.0);
        assert_adds(workload, |it| it.queue_requests, 390.0); // 30 × (3 sends + 5 receives + 5 deletes)
        assert_adds(workload, |it| it.api_requests, 30.0);
        assert_adds(workload, |it| it.gb_seconds, 7.47896); // 30 × (18 × 5 + 23 × 17.69 + 1.73) ms × 0.5 GB
        assert_adds(workload, |it| it.logged_gb * GB, 76_500.0); // 180 × 300 + 30 × 250 + 60 × 250
    }

    #[test]
    fn a_tweet_without_followers_still_takes_a_whole_fanout_invocation() {
        assert_adds(Workload { posts: 1.0, ..Workload::default() }, |it| it.invocations, 150.0);
    }

    #[test]
    fn searches_are_rate_limited_and_other_reads_are_not() {
        let reading = Workload { reads: 10.0, polls: 100.0, ..Workload::default() };
        assert_adds(reading, |it| it.write_units, 0.0);
        assert_adds(reading, |it| it.read_units, 15_000.0);
        assert_adds(reading, |it| it.api_requests, 3300.0);
        assert_adds(reading, |it| it.gb_seconds, 38.9385); // (300 × 32.69 + 3,000 × 22.69) ms × 0.5 GB
        assert_adds(Workload { searches: 10.0, ..Workload::default() }, |it| it.write_units, 300.0);
    }

    #[test]
    fn a_push_is_a_frame_and_not_a_request() {
        let workload = Workload { pushes: 10.0, ..Workload::default() };
        assert_adds(workload, |it| it.frames, 300.0);
        assert_adds(workload, |it| it.api_requests, 0.0);
        assert_adds(workload, |it| it.queue_requests, 300.0);
    }

    #[test]
    fn tweets_pile_up_and_only_the_truth_is_backed_up() {
        // 10 accounts, 40 follows and 60 tweets.
        let workload =
            Workload { users: 10.0, followers: 4.0, posts: 1.0, months_stored: 2.0, ..Workload::default() };
        assert_adds(workload, |it| it.recoverable_gb * GB, 63_000.0); // 7,000 + 20,000 + 36,000
        assert_adds(workload, |it| it.stored_gb * GB, 365_000.0); // and 110,000 + 192,000
    }
}
