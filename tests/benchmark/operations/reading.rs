//! What a page costs as the caches warm, while others post and like.

use flockline::Options;
use flockline_testing::{Client, owned, tweets_in};
use futures::{StreamExt, stream};
use itertools::Itertools;
use rand::SeedableRng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use super::READS_PER_POST;
use super::community::{Community, PAGE};
use super::layouts::{FUNCTION, Layout, Tables};
use super::meter::Meter;
use super::requests::fan_out;
use crate::data::Data;
use crate::output::{Bar, Output};
use crate::report::{Table, Target};
use crate::rig::{AT_ONCE, Rig, acted_name};

const POSTS: usize = 300;
const LIKES_PER_POST: usize = 5;
const MOST_ENVIRONMENTS: usize = 64;
const COLD_PAGES: usize = 200;
const SHAPE: &str = "max_results=20&expansions=author_id&tweet.fields=public_metrics";

struct Stage {
    community: Community,
    /// With tokens of their own, so that their allowances apply.
    readers: Vec<Client>,
}

#[derive(Default)]
struct Run {
    page: Meter,
    delivery: Meter,
    journal_write_units: f64,
    rows: Rows,
}

/// The baseline, on the same tweets and reads.
#[derive(Default)]
struct Rows {
    delivery: Meter,
    page: Meter,
    cached_page: Meter,
}

/// Draws the account of rank `n` in proportion to `1/n`.
struct Unequal(Vec<usize>, WeightedIndex<f64>);

impl Unequal {
    fn among(mut accounts: Vec<usize>, random: &mut StdRng) -> Self {
        accounts.shuffle(random);
        let weights = WeightedIndex::new((1..=accounts.len()).map(|rank| 1.0 / rank as f64)).unwrap();
        Self(accounts, weights)
    }

    fn draw(&self, random: &mut StdRng) -> usize {
        self.0[self.1.sample(random)]
    }
}

pub async fn measure(data: &Data, accounts: usize, output: &Output) -> Table {
    let (parameters, environments) = (owned(&[("RateLimits", "on")]), MOST_ENVIRONMENTS.try_into().unwrap());
    let rig = Rig::launch(Options { parameters, environments, ..Options::default() }).await;
    let community = Community::load(rig, &data.graph_of(accounts), &data.posts()).await;
    let sign_in = |account| community.rig.sign_in(json!({"subject": acted_name(account)}));
    let readers = stream::iter(0..community.users.len()).map(sign_in).buffered(AT_ONCE).collect().await;
    let (tables, stage) = (Tables::prepare(&community).await, Stage { community, readers });

    let (mut table, mut recorded) = (Table::new("Reading"), Vec::new());
    for (environments, most) in [(4, Some(6.0)), (16, Some(10.0)), (1, None), (MOST_ENVIRONMENTS, None)] {
        let run = stage.run(environments, Some(&tables).filter(|_| environments == 4)).await;
        let [units, cpu_ms] = [run.page.each(|it| it.read_units), run.page.each(|it| it.cpu_ms)];
        table.add(
            format!("Read units for a page, {environments} environments"),
            units,
            most.map_or(Target::None, Target::AtMost),
        );
        table.add("Its CPU time, ms", cpu_ms, Target::None);
        recorded
            .push(point(&run.page, run.page.operations as f64 / (environments * stage.readers.len()) as f64));
        if environments == 4 {
            run.compare_bills(&mut table, output);
        }
    }
    let [cold, warm, poll] = stage.single_requests().await;
    table.add("Read units for a page with empty caches", cold.each(|it| it.read_units), Target::AtMost(24.0));
    table.add("The same page again", warm.each(|it| it.read_units), Target::None);
    table.add("Its sequential round trips", warm.round_trips(), Target::AtMost(2.0));
    table.add("Read units for a poll that finds nothing", poll.each(|it| it.read_units), Target::AtMost(1.5));
    recorded.push(point(&cold, 0.0));
    output.units("pages", &recorded.into());
    table
}

/// For `flockline cost`. `warmth` is how many pages each environment served for each account.
fn point(page: &Meter, warmth: f64) -> Value {
    json!({"warmth": warmth, "read_units": page.units()["read_units"], "cpu_ms": page.units()["cpu_ms"]})
}

impl Stage {
    async fn page(&self, reader: usize) -> Value {
        let path = format!("{}?{SHAPE}", self.community.users[reader].home_path());
        self.readers[reader].get(&path).await.success()
    }

    async fn run(&self, environments: usize, baseline: Option<&Tables>) -> Run {
        eprintln!("reading: {environments} environments");
        let (community, rig, mut run) = (&self.community, &self.community.rig, Run::default());
        rig.resume().await;
        rig.settle_cold().await;
        rig.pause().await;
        rig.stack.freeze(None, MOST_ENVIRONMENTS - environments).await;
        rig.take_busiest_keys().await;
        let stores = (0..environments).map(|_| rig.stack.environment(FUNCTION).unwrap().store().unwrap());
        let mut stores = stores.collect_vec().into_iter().cycle();

        let random = &mut StdRng::seed_from_u64(14);
        let authors = Unequal::among((0..community.users.len()).collect(), random);
        let readers = Unequal::among(community.readers.clone(), random);
        for _ in 0..POSTS {
            let author = authors.draw(random);
            let (tweet, audience) = (community.post(author).await, community.audience(author));
            run.delivery.sample(rig, audience, fan_out(community)).await;
            if let Some(tables) = baseline {
                run.rows.delivery.sample(rig, audience, tables.deliver_to_rows(tweet)).await;
            }
            for turn in 0..READS_PER_POST {
                let reader = readers.draw(random);
                let tweets = tweets_in(&run.page.sample(rig, 1, self.page(reader)).await);
                assert_eq!(tweets.len(), PAGE);
                if let Some((tables, store)) = baseline.zip(stores.next()) {
                    let id = community.ids[reader];
                    let plain = run.rows.page.sample(rig, 1, tables.page(Layout::Rows, id)).await;
                    let cached =
                        run.rows.cached_page.sample(rig, 1, tables.cached_page_of_rows(&store, id)).await;
                    assert!(
                        plain == cached
                            && plain
                                .iter()
                                .map(ToString::to_string)
                                .eq(tweets.iter().map(|it| it.id.clone()))
                    );
                }
                if turn % (READS_PER_POST / LIKES_PER_POST) == 0 {
                    community.users[reader].like(&tweets[rand::RngExt::random_range(random, 0..PAGE)]).await;
                    rig.work_off("TallyQueue").await;
                }
            }
            rig.hold("IngestQueue").await;
            rig.hold("NotifyQueue").await;
        }
        let keys = rig.stack.keys().await;
        let journal = keys.iter().filter(|it| it["key"].as_str().unwrap().starts_with("journal#"));
        run.journal_write_units = journal.map(|it| it["write_units"].as_f64().unwrap()).sum();
        run
    }

    /// A page with empty caches, the same page again, and a poll that finds nothing.
    async fn single_requests(&self) -> [Meter; 3] {
        let (rig, [mut cold, mut warm, mut poll]) = (&self.community.rig, <[Meter; 3]>::default());
        for _ in 0..COLD_PAGES {
            rig.stack.restart("ReadTimelineFunction").await.unwrap();
            rig.stack.freeze(None, MOST_ENVIRONMENTS - 1).await;
            let reader = self.community.any_reader();
            cold.sample(rig, 1, self.page(reader)).await;
            // What the journal has lately named is not kept from a first read.
            self.page(reader).await;
            let mut page = warm.sample(rig, 1, self.page(reader)).await;
            poll.sample(rig, 1, self.community.users[reader].poll(&mut page)).await;
        }
        [cold, warm, poll]
    }
}

impl Run {
    /// For one post, in write units.
    fn compare_bills(&self, table: &mut Table, output: &Output) {
        let bill = |meters: [&Meter; 2], journal: f64| {
            (meters.iter().map(|it| it.price() * it.operations as f64).sum::<f64>() + journal) / POSTS as f64
        };
        let Rows { delivery, page, cached_page } = &self.rows;
        let bars = [
            ("Flockline", bill([&self.delivery, &self.page], self.journal_write_units)),
            ("capped rows, our cache", bill([delivery, cached_page], self.journal_write_units)),
            ("capped rows", bill([delivery, page], 0.0)),
        ]
        .map(|(label, value)| Bar { label: label.into(), value, is_ours: label == "Flockline" });
        for Bar { label, value, .. } in &bars {
            table.add(
                format!("A post's deliveries and {READS_PER_POST} pages, in write units: {label}"),
                *value,
                Target::None,
            );
        }
        table.add("Capped rows' bill over ours", bars[2].value / bars[0].value, Target::AtLeast(3.0));
        table.add("Deliveries for a post", self.delivery.operations as f64 / POSTS as f64, Target::None);
        table.add("Read units for a delivery", self.delivery.each(|it| it.read_units), Target::None);
        table.add(
            "Its price, capped rows' over ours",
            delivery.price() / self.delivery.price(),
            Target::AtLeast(1.5),
        );
        table.add(
            "The journal's write units for a post",
            self.journal_write_units / POSTS as f64,
            Target::None,
        );
        output.plot("bill", "A tweet's deliveries and 50 pages, priced in write units", &bars);
    }
}
