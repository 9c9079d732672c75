//! Plays a history against a stack of its own.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use aws_sdk_dynamodb::types::AttributeValue;
use flockline::{Interceptor, Options};
use flockline_local::Overrides;
use flockline_model::Clock;
use flockline_testing::{TestApp, owned};
use futures::future::try_join_all;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use serde_json::json;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, timeout};

use crate::client::Client;
use crate::compare::{self, Inboxes, in_good_standing};
use crate::faults::{Faults, Sabotage};
use crate::history::{ACTORS, CAPACITY, History, SHARD_SIZE, Step};
use crate::listener::Listener;
use crate::mirror::Mirror;
use crate::people::{Id, People, id_in};
use crate::promises::{Sighting, Span};
use crate::pump;
use crate::replica::LAG;
use crate::world::{Account, Change, Listing};

const ENVIRONMENTS: usize = 3;
const STEPS_AT_ONCE: usize = 32;
const PATIENCE_PER_ROUND: Duration = Duration::from_mins(2);

/// An error tells what went wrong, with the seed and the history up to there.
pub async fn play(history: &History, sabotage: Option<Sabotage>, clock: Clock) -> Result<Arc<Faults>> {
    let faults = Arc::new(Faults::new(history.seed, history.failure_rate, sabotage));
    let shared = Arc::clone(&faults);
    let options = Options {
        parameters: owned(&[
            ("ActiveDays", "1"),
            ("EditMinutes", "1000000"),
            ("CelebrityThreshold", &history.celebrity_threshold.to_string()),
            ("CrowdThreshold", if history.has_crowds() { "2" } else { "0" }),
            ("JournalShards", if history.seed % 4 == 1 { "2" } else { "1" }),
        ]),
        interceptor: Some(Interceptor::new(move |call| Arc::clone(&shared).intercept(call))),
        keeps_request_tokens: true,
        environments: ENVIRONMENTS.try_into()?,
        ..Options::default()
    };
    let variables =
        owned(&[("TIMELINE_CAPACITY", &CAPACITY.to_string()), ("SHARD_SIZE", &SHARD_SIZE.to_string())]);
    let app = TestApp::launch_with(options, Overrides { clock, variables, counts_keys: false }).await;
    let anyone = Client::anonymous(&app.stack);
    anyone.post("/local/consumers", json!({"paused": true})).await?;
    let (people, tables) =
        (People::sign_up(&anyone).await?, aws_sdk_dynamodb::Client::new(&app.stack.direct_aws()));
    let (mirrors, listeners) = Default::default();
    let stage = Stage { history, anyone, tables, faults: &faults, people, mirrors, listeners };

    let mut record = Record::default();
    let patience = PATIENCE_PER_ROUND * history.rounds.len() as u32;
    let outcome = match timeout(patience, AssertUnwindSafe(stage.play(&mut record)).catch_unwind()).await {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(_)) => Err(anyhow!("a check panicked")),
        Err(_) => Err(anyhow!("it is stuck")),
    };
    match outcome {
        Ok(()) => Ok(Arc::clone(&faults)),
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
    anyone: Client<'a>,
    tables: aws_sdk_dynamodb::Client,
    faults: &'a Faults,
    people: People<'a>,
    /// Of each account's home, and of its second timeline.
    mirrors: [[Mutex<Mirror>; 2]; ACTORS],
    listeners: [Mutex<Listener>; ACTORS],
}

/// How the rounds fell in time.
#[derive(Default)]
struct Record {
    ends: Vec<Instant>,
    /// For each round, the earliest whose outcome a stale read in it may show.
    horizons: Vec<usize>,
    last_calm: Option<usize>,
    /// For each account, the calm at which its socket was last read to the end.
    last_heard: [usize; ACTORS],
    inboxes: Inboxes,
}

impl Stage<'_> {
    async fn play(&self, record: &mut Record) -> Result<()> {
        for stretch in self.history.rounds.split_inclusive(|round| round.ends_in_calm) {
            self.faults.switch(true);
            self.faults.queues.recall_forgotten();
            let rounds = async {
                for _ in stretch {
                    self.play_round(record).await?;
                }
                Ok(())
            };
            self.pumping(rounds).await?;
            self.faults.switch(false);
            self.anyone.stack.freeze(None, 0).await;
            self.faults.replica.catch_up();
            self.settle().await?;
            self.faults.replica.check_invariants()?;
            self.compare(record).await?;
        }
        for (table, start, kind) in [
            ("AccountsTable", "", "account"),
            ("GraphTable", "source#c", "community"),
            ("GraphTable", "source#t", "hashtag"),
        ] {
            let large = self.tables.scan().table_name(table).filter_expression("reach = :it");
            let large = large
                .expression_attribute_values(":it", AttributeValue::S("celebrity".into()))
                .send()
                .await?;
            let crossed = large.items().iter().filter(|row| row["pk"].as_s().unwrap().starts_with(start));
            crossed.for_each(|_| self.faults.dice.count(&format!("threshold crossings: {kind}")));
        }
        Ok(())
    }

    /// Runs the consumers during `work`, and then until the queues are empty.
    async fn pumping(&self, work: impl Future<Output = Result<()>>) -> Result<()> {
        let is_over = Cell::new(false);
        let work = work.inspect(|_| is_over.set(true));
        tokio::try_join!(work, pump::run(self.anyone.stack, self.faults, &is_over)).map(drop)
    }

    /// The functions stay warm, and their caches age by themselves.
    async fn settle(&self) -> Result<()> {
        loop {
            // An invocation that its caller has given up on may still be running.
            self.pumping(sleep(Duration::from_secs(2)).map(Ok)).await?;
            self.anyone.stack.fire_schedules().await?;
            if self.faults.queues.is_empty() {
                sleep(Duration::from_secs(2)).await;
                return Ok(());
            }
        }
    }

    async fn play_round(&self, record: &mut Record) -> Result<()> {
        let (index, rounds) = (record.ends.len(), &self.history.rounds);
        let replicated = record.ends.iter().rposition(|end| end.elapsed() > LAG);
        let horizon = replicated.max(record.last_calm).unwrap_or(0);
        record.horizons.push(horizon);
        // A frozen environment misses what the journal says meanwhile, until another is chosen or the calm.
        if self.faults.strikes("environments frozen or thawed", 0.1) {
            self.anyone.stack.freeze(None, self.faults.dice.within(0..ENVIRONMENTS)).await;
        }
        if rounds[index].hours_before > 0 {
            self.faults.dice.count("absences");
            // The gateway would have closed them after two hours.
            for listener in &self.listeners {
                listener.lock().await.hang_up().await;
            }
            // Its lag goes by the timers, which do not jump, and must not span the hours.
            self.faults.replica.catch_up();
            self.anyone.advance_clock(rounds[index].hours_before).await?;
            self.faults.replica.catch_up();
        }
        let steps = rounds[index].steps.iter().enumerate();
        let steps = steps.map(async |(place, step)| self.take(*step, &format!("{index}.{place}")).await);
        let sightings: Vec<_> = stream::iter(steps).buffer_unordered(STEPS_AT_ONCE).try_collect().await?;
        record.ends.push(Instant::now());
        // Whether a write is refused is told exactly, so none may see an account's standing stale.
        let is_moderation = |step: &Step| {
            matches!(
                step,
                Step::Write { change: Change::Moderate(..) | Change::Erase(_) | Change::Lock(..), .. }
            )
        };
        if rounds[index].steps.iter().any(is_moderation) {
            sleep(LAG).await;
        }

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
                if let Change::Lock(account, false) = change {
                    self.await_acceptances(account).await?;
                }
            }
            Step::Read { viewer, listing, page_size } => {
                let ids =
                    self.people.read(viewer, listing, page_size).await?.items.iter().map(id_in).collect();
                return Ok(Some(Sighting { viewer, listing, ids, is_whole: true }));
            }
            Step::Poll(viewer, listing) => {
                let mut mirror = self.mirrors[viewer][usize::from(!listing.is_home())].lock().await;
                let ids = mirror.catch_up(&self.people, viewer, listing).await?;
                return Ok(Some(Sighting { viewer, listing, ids, is_whole: false }));
            }
            Step::Listen { viewer, reconnects } => {
                let mut listener = self.listeners[viewer].lock().await;
                if reconnects {
                    listener.hang_up().await;
                }
                listener.catch_up(&self.people, viewer).await?;
            }
            Step::Expire(owner, listing, item) => {
                let (table, id) = (
                    "TimelinesTable",
                    &match listing {
                        Listing::List(list) => format!("l{}", self.people.lists[list]),
                        _ => self.people.users[owner].id.clone(),
                    },
                );
                let delete =
                    self.tables.delete_item().table_name(table).key("pk", AttributeValue::S(id.clone()));
                delete.key("sk", AttributeValue::S(item.into())).send().await?;
                self.faults.replica.forget(table, id, item);
            }
            // Faults may fail it, and it runs again at the calm.
            Step::Sweep => _ = self.anyone.stack.fire_schedules().await,
        }
        Ok(None)
    }

    /// An unlocking accepts in the background, and the model at once.
    async fn await_acceptances(&self, account: Account) -> Result<()> {
        let requests = AttributeValue::S(format!("requests#{}", self.people.users[account].id));
        let query = self.tables.query().table_name("GraphTable").key_condition_expression("pk = :requests");
        while query.clone().expression_attribute_values(":requests", requests.clone()).send().await?.count > 0
        {
            self.faults.dice.count("waits for an unlocking to accept");
            sleep(Duration::from_secs(1)).await;
            self.anyone.stack.fire_schedules().await.ok();
        }
        Ok(())
    }

    async fn compare(&self, record: &mut Record) -> Result<()> {
        self.faults.dice.count("comparisons with the model");
        let (rounds, people) = (&self.history.rounds[..record.ends.len()], &self.people);
        let world = Span(rounds).last();
        compare::listings(people, world).await?;
        compare::profiles(people, world).await?;
        compare::postings(&self.tables, people, world).await?;
        for (index, round) in rounds.iter().enumerate() {
            let since = Span(&rounds[index.saturating_sub(1)..]);
            for notice in &round.notices {
                record.inboxes.allow(notice, since);
                // News from a crowd is thinned, and a later request takes the news of an earlier one away.
                if Some(index) > record.last_calm
                    && !self.history.has_crowds()
                    && !notice.kind.starts_with("follow_")
                {
                    record.inboxes.expect(notice, since);
                }
            }
        }
        record.inboxes.compare(people, world).await?;
        self.compare_mirrors(record).await?;
        self.compare_listeners(record).await?;
        record.last_calm = Some(rounds.len() - 1);
        Ok(())
    }

    async fn compare_mirrors(&self, record: &Record) -> Result<()> {
        for owner in in_good_standing(&self.history.rounds[record.ends.len() - 1].world_after) {
            for (mirror, listing) in
                self.mirrors[owner].iter().zip([Listing::Home, Listing::second_of(owner)])
            {
                let mut mirror = mirror.lock().await;
                mirror.catch_up(&self.people, owner, listing).await?;
                self.check_complete("polling", (owner, listing), &mirror.seen, record)?;
            }
        }
        Ok(())
    }

    async fn compare_listeners(&self, record: &mut Record) -> Result<()> {
        let rounds = &self.history.rounds[..record.ends.len()];
        for viewer in in_good_standing(Span(rounds).last()) {
            let mut listener = self.listeners[viewer].lock().await;
            // The first may open a socket, whose backlog goes on through the queue.
            for _ in 0..2 {
                self.pumping(listener.catch_up(&self.people, viewer)).await?;
            }
            self.check_complete("a socket", (viewer, Listing::Home), &listener.seen, record)?;
            let since = std::mem::replace(&mut record.last_heard[viewer], rounds.len() - 1);
            let ids = std::mem::take(&mut listener.pushed);
            ids.iter().for_each(|_| self.faults.dice.count("tweets pushed"));
            Sighting { viewer, listing: Listing::Home, ids, is_whole: false }.check(
                &self.people,
                Span(&rounds[since..]),
                None,
            )?;
            for id in &listener.deleted {
                let tweet = self.people.number(*id)?;
                ensure!(
                    Span(rounds).last().deleted.contains(&tweet),
                    "{viewer} was told that {tweet} is deleted"
                );
            }
        }
        Ok(())
    }

    /// A client that keeps up must have been given every tweet that it has been owed ever since it was posted.
    fn check_complete(
        &self,
        client: &str,
        (owner, listing): (Account, Listing),
        seen: &BTreeSet<Id>,
        record: &Record,
    ) -> Result<()> {
        let rounds = &self.history.rounds[..record.ends.len()];
        let world = Span(rounds).last();
        let seen = seen.iter().map(|id| Ok(world.original(self.people.number(*id)?)));
        let seen: BTreeSet<_> = seen.collect::<Result<_>>()?;
        for tweet in (0..world.posts.len()).filter(|tweet| !seen.contains(&world.original(*tweet))) {
            let posted = rounds.partition_point(|round| round.world_after.posts.len() <= tweet);
            let is_owed = Span(&rounds[record.horizons[posted]..]).owes(owner, listing, tweet);
            ensure!(
                !is_owed,
                "{client} of {listing:?} differs from the model: {owner} never got tweet {tweet}, {}",
                self.people.id(tweet)
            );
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
        Step::Write { change: Change::Subscribe(_, it, holds), .. } => {
            format!("{} {it:?}", if holds { "Begin" } else { "End" })
        }
        Step::Write { change, .. } => format!("{change:?}"),
        Step::Read { .. } => "Read".into(),
        Step::Listen { .. } => "Listen".into(),
        other => format!("{other:?}"),
    };
    name.split('(').next().unwrap().to_lowercase()
}
