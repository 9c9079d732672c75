//! Plays a history against a stack of its own.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use aws_sdk_dynamodb::types::AttributeValue;
use flockline::{Interceptor, Options};
use flockline_testing::{TestApp, owned};
use futures::future::try_join_all;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use serde_json::json;
use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::compare::{self, Inboxes};
use crate::dice::Tally;
use crate::faults::{Faults, Sabotage};
use crate::history::{ACTORS, History, Step};
use crate::mirror::Mirror;
use crate::people::{People, id_in};
use crate::promises::{Sighting, Span};
use crate::pump::Pump;
use crate::replica::LAG;
use crate::world::{Change, Listing};

const STEPS_AT_ONCE: usize = 32;
const PATIENCE_PER_ROUND: Duration = Duration::from_secs(15);

/// What was tried, or else what went wrong, with the seed and the history up to there.
pub async fn simulate(seed: u64, sabotage: Option<Sabotage>) -> Result<Tally> {
    let history = &History::of(seed);
    let faults = Arc::new(Faults::new(seed, history.failure_rate, sabotage));
    let shared = Arc::clone(&faults);
    let threshold = history.celebrity_threshold.to_string();
    let app = &TestApp::launch(Options {
        parameters: owned(&[("ActiveDays", "1"), ("CelebrityThreshold", &threshold)]),
        interceptor: Some(Interceptor::new(move |call| Arc::clone(&shared).intercept(call))),
        keeps_request_tokens: true,
        ..Options::default()
    })
    .await;
    app.pause().await;
    let people = People::sign_up(app, history.accounts).await;
    let stage = Stage { history, app, faults: &faults, people, mirrors: Default::default() };
    let mut record = Record::default();
    let patience = PATIENCE_PER_ROUND * history.rounds.len() as u32;
    let outcome = match timeout(patience, AssertUnwindSafe(stage.play(&mut record)).catch_unwind()).await {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(_)) => Err(anyhow!("a check panicked")),
        Err(_) => Err(anyhow!("it is stuck")),
    };
    match outcome {
        Ok(()) => Ok(faults.dice.tally()),
        Err(error) => {
            let mut story = String::new();
            for (index, round) in history.rounds.iter().enumerate().take(record.horizons.len()) {
                write!(story, "round {index}\n{round}")?;
            }
            let History { seed, celebrity_threshold, .. } = history;
            Err(anyhow!(
                "{story}seed {seed}, with a celebrity threshold of {celebrity_threshold}, failed: {error:#}"
            ))
        }
    }
}

struct Stage<'a> {
    history: &'a History,
    app: &'a TestApp,
    faults: &'a Faults,
    people: People,
    mirrors: [Mutex<Mirror>; ACTORS],
}

/// How the rounds fell in time.
#[derive(Default)]
struct Record {
    ends: Vec<Instant>,
    /// For each round, the earliest whose outcome a stale read in it may show.
    horizons: Vec<usize>,
    last_calm: Option<usize>,
    inboxes: Inboxes,
}

impl Stage<'_> {
    async fn play(&self, record: &mut Record) -> Result<()> {
        let mut pump = Pump::new(&self.app.stack, self.faults);
        for stretch in self.history.rounds.split_inclusive(|round| round.ends_in_calm) {
            self.faults.switch(true);
            pump.recall_forgotten();
            let is_over = Cell::new(false);
            let rounds = async {
                for _ in stretch {
                    self.play_round(record).await?;
                }
                is_over.set(true);
                Ok(())
            };
            tokio::try_join!(rounds, pump.run(&is_over))?;

            self.faults.switch(false);
            let dead_letters = loop {
                match self.app.post_json("/local/settle", json!({})).await {
                    // On a starved machine, the sweep's calls time out without any help.
                    unsettled if matches!(unsettled.status, 409 | 500) => pump.run(&is_over).await?,
                    settled => break settled.success()["dead_letters"].clone(),
                }
            };
            ensure!(dead_letters == 0, "there are {dead_letters} dead letters");
            self.faults.replica.catch_up().await;
            self.faults.replica.check_invariants()?;
            self.compare(record).await?;
        }
        let accounts = self.app.items("AccountsTable").await;
        let celebrities =
            accounts.iter().filter_map(|item| item.get("reach")?.as_s().ok()).filter(|it| *it == "celebrity");
        celebrities.for_each(|_| self.faults.dice.count("step: threshold crossing"));
        Ok(())
    }

    async fn play_round(&self, record: &mut Record) -> Result<()> {
        let (index, rounds) = (record.ends.len(), &self.history.rounds);
        let replicated = record.ends.iter().rposition(|end| end.elapsed() > LAG);
        let horizon = replicated.max(record.last_calm).unwrap_or(0);
        record.horizons.push(horizon);
        if rounds[index].hours_before > 0 {
            self.faults.dice.count("step: absence");
            self.app.advance_clock(Duration::from_hours(rounds[index].hours_before)).await;
        }
        let steps = rounds[index].steps.iter().enumerate();
        let steps = steps.map(async |(place, step)| self.take(*step, &format!("{index}.{place}")).await);
        let sightings: Vec<_> = stream::iter(steps).buffer_unordered(STEPS_AT_ONCE).try_collect().await?;
        record.ends.push(Instant::now());

        self.faults.replica.check_invariants()?;
        let since = |first: usize| Span(&rounds[first..=index]);
        let check =
            |sighting: &Sighting| sighting.check(&self.people, since(horizon), record.last_calm.map(since));
        sightings.iter().flatten().try_for_each(check)
    }

    async fn take(&self, step: Step, key: &str) -> Result<Option<Sighting>> {
        self.faults.dice.count(&format!("step: {}", name(step)));
        match step {
            Step::Write { change, allowed, creates, twice } => {
                try_join_all((0..=u8::from(twice)).map(|_| self.people.write(change, allowed, creates, key)))
                    .await?;
            }
            Step::Read { viewer, listing, page_size } => {
                let ids =
                    self.people.read(viewer, listing, page_size).await?.items.iter().map(id_in).collect();
                return Ok(Some(Sighting { viewer, listing, ids, is_whole: true }));
            }
            Step::Poll(viewer) => {
                let ids = self.mirrors[viewer].lock().await.catch_up(&self.people, viewer).await?;
                return Ok(Some(Sighting { viewer, listing: Listing::Home, ids, is_whole: false }));
            }
            Step::Expire(owner, item) => {
                let delete = self.app.dynamodb().delete_item().table_name("TimelinesTable");
                let delete = delete.key("pk", AttributeValue::S(self.people.users[owner].id.clone()));
                delete.key("sk", AttributeValue::S(item.into())).send().await?;
            }
            // Faults may fail it, and it runs again at the calm.
            Step::Sweep => _ = self.app.stack.fire_schedules().await,
        }
        Ok(None)
    }

    async fn compare(&self, record: &mut Record) -> Result<()> {
        self.faults.dice.count("comparisons with the model");
        let (rounds, people) = (&self.history.rounds[..record.ends.len()], &self.people);
        let world = Span(rounds).last();
        compare::listings(people, world).await?;
        compare::profiles(people, world).await?;
        compare::postings(self.app, people, world).await?;
        for (index, round) in rounds.iter().enumerate() {
            let since = Span(&rounds[index.saturating_sub(1)..]);
            for notice in &round.notices {
                record.inboxes.allow(notice, since);
                if Some(index) > record.last_calm {
                    record.inboxes.expect(notice, since);
                }
            }
        }
        record.inboxes.compare(people, world).await?;
        self.compare_mirrors(record).await?;
        record.last_calm = Some(rounds.len() - 1);
        Ok(())
    }

    /// A client that polls must have been given every tweet that has belonged in its home ever since it was posted.
    async fn compare_mirrors(&self, record: &Record) -> Result<()> {
        let rounds = &self.history.rounds[..record.ends.len()];
        let world = Span(rounds).last();
        for (owner, mirror) in self.mirrors.iter().enumerate() {
            let mut mirror = mirror.lock().await;
            mirror.catch_up(&self.people, owner).await?;
            let seen = mirror.seen.iter().map(|id| Ok(world.original(self.people.number(*id)?)));
            let seen: BTreeSet<_> = seen.collect::<Result<_>>()?;
            for tweet in (0..world.posts.len()).filter(|tweet| !seen.contains(&world.original(*tweet))) {
                let posted = rounds.partition_point(|round| round.world_after.posts.len() <= tweet);
                let is_owed =
                    Span(&rounds[record.horizons[posted]..]).always_shows(owner, Listing::Home, tweet);
                ensure!(!is_owed, "polling differs from the model: {owner} never got tweet {tweet}");
            }
        }
        Ok(())
    }
}

fn name(step: Step) -> String {
    let name = match step {
        Step::Write { allowed: false, .. } => "Refused write".into(),
        Step::Write { change: Change::Publish(post), .. } => {
            post.link.map_or("Post".into(), |(link, _)| format!("{link:?}"))
        }
        Step::Write { change: Change::Begin(_, relation, _), .. } => format!("Begin {relation:?}"),
        Step::Write { change: Change::End(_, relation, _), .. } => format!("End {relation:?}"),
        Step::Write { change, .. } => format!("{change:?}"),
        Step::Read { .. } => "Read".into(),
        other => format!("{other:?}"),
    };
    name.split('(').next().unwrap().to_lowercase()
}
