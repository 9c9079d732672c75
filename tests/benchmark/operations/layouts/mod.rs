//! Four ways to keep a home timeline, given the same tweets and reads in turn.
//!
//! All use Flockline's entries, follower lists and hydration without a cache, so only the layout differs. The baselines are
//! given for nothing what a real one would pay for: knowing who is active, and when a timeline needs trimming.

mod list;
mod rows;

use std::cell::RefCell;
use std::collections::HashMap;

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::types::{
    AttributeDefinition, BillingMode, KeySchemaElement, KeyType, ScalarAttributeType,
};
use flockline_engine::read::Reader;
use flockline_model::timeline::{HomeView, TimelineId, Watermark};
use flockline_model::visibility::{Surface, Viewer};
use flockline_model::{Entry, FollowerShard, TweetId, UserId, Window};
use flockline_store::Consistency::Eventual;
use flockline_store::{Store, authored, followers, graph, home, marks, timelines};
use futures::{StreamExt, stream};
use itertools::Itertools;

use super::community::{Community, PAGE};
use super::meter::Meter;
use super::{POSTS, READS_PER_POST};
use crate::rig::for_all;

/// The function that all the work is charged to.
pub const FUNCTION: &str = "FanoutFunction";
const TABLE: &str = "BaselinesTable";
const WRITES_AT_ONCE: usize = 32;
/// A baseline drops this many old entries at once, after as many deliveries.
const TRIM: usize = 25;
const POLLS_PER_POST: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    HeadAndBody,
    List,
    Rows,
    NoFanout,
}

impl Layout {
    pub fn name(self) -> &'static str {
        match self {
            Self::HeadAndBody => "Flockline",
            Self::List => "one list",
            Self::Rows => "capped rows",
            Self::NoFanout => "no fanout",
        }
    }
}

pub struct Trial {
    pub layout: Layout,
    pub delivery: Meter,
    pub home_read: Meter,
    pub empty_poll: Meter,
}

pub struct Tables {
    store: Store,
    dynamodb: Client,
    /// For each of the two baselines that trim, and each reader.
    deliveries: RefCell<HashMap<(bool, UserId), u64>>,
}

pub async fn compare(community: &Community) -> [Trial; 4] {
    let (rig, tables) = (&community.rig, Tables::prepare(community).await);
    let mut trials = [Layout::HeadAndBody, Layout::List, Layout::Rows, Layout::NoFanout].map(|layout| {
        let [delivery, home_read, empty_poll] = Default::default();
        Trial { layout, delivery, home_read, empty_poll }
    });
    for _ in 0..POSTS {
        let author = community.any_account();
        let tweet = community.post(author).await;
        // It knows of no reader whether they are active, as when a stack has many readers and many instances.
        let cold = rig.stack.environment(FUNCTION).unwrap().store().unwrap();
        for Trial { layout, delivery, .. } in &mut trials {
            let work = rig.stack.charge_cpu(FUNCTION, tables.deliver(&cold, *layout, tweet));
            delivery.sample(rig, community.audience(author), work).await.unwrap();
        }
        for turn in 0..READS_PER_POST {
            let (reader, mut pages) = (community.ids[community.any_reader()], Vec::new());
            for Trial { layout, home_read, .. } in &mut trials {
                let work = rig.stack.charge_cpu(FUNCTION, tables.page(*layout, reader));
                pages.push(home_read.sample(rig, 1, work).await.unwrap());
            }
            assert!(pages[0].len() == PAGE && pages.iter().all_equal(), "the layouts disagree: {pages:?}");
            if turn < POLLS_PER_POST {
                let since = (home::ends(&tables.store, reader).await.unwrap(), pages[0][0]);
                for Trial { layout, empty_poll, .. } in &mut trials {
                    let work = rig.stack.charge_cpu(FUNCTION, tables.has_news(*layout, reader, &since));
                    assert!(!empty_poll.sample(rig, 1, work).await.unwrap());
                }
            }
        }
    }
    rig.hold("FanoutQueue").await;
    rig.work_off("IngestQueue").await;
    rig.work_off("TallyQueue").await;
    trials
}

impl Tables {
    pub async fn prepare(community: &Community) -> Self {
        let mut table = community.rig.dynamodb().create_table().table_name(TABLE);
        for (name, role) in [("pk", KeyType::Hash), ("sk", KeyType::Range)] {
            let attribute =
                AttributeDefinition::builder().attribute_name(name).attribute_type(ScalarAttributeType::S);
            let key = KeySchemaElement::builder().attribute_name(name).key_type(role);
            table = table.attribute_definitions(attribute.build().unwrap()).key_schema(key.build().unwrap());
        }
        table.billing_mode(BillingMode::PayPerRequest).send().await.unwrap();

        let environment = community.rig.stack.environment(FUNCTION).unwrap();
        let dynamodb = Client::new(&environment.aws);
        for_all(community.ids.iter().zip(&community.homes), async |(reader, home)| {
            tokio::join!(list::fill(&dynamodb, *reader, home), rows::fill(&dynamodb, *reader, home));
        })
        .await;
        let mut forgetful = environment.clone();
        forgetful.variables.remove("CACHE_MEGABYTES");
        Self { store: forgetful.store().unwrap(), dynamodb, deliveries: RefCell::default() }
    }

    pub async fn deliver_to_rows(&self, tweet: Entry) {
        self.deliver(&self.store, Layout::Rows, tweet).await;
    }

    /// A page of capped rows, hydrated as Flockline's are: by the reader's ties, and from this store's memory.
    pub async fn cached_page_of_rows(&self, store: &Store, viewer: UserId) -> Vec<TweetId> {
        let entries = self.newest(Layout::Rows, viewer, Window::ALL).await;
        let mut ties = marks::get(store, viewer, Eventual).await.unwrap().ties().unwrap();
        ties.note_delivered(entries.iter().map(|entry| entry.author));
        let mut reader = Reader::new(store, &Viewer { id: Some(viewer), country: None });
        reader.facts.ties = Some(ties);
        reader.visible(Surface::Home, &entries).await.unwrap()
    }

    async fn deliver(&self, store: &Store, layout: Layout, tweet: Entry) {
        if layout == Layout::NoFanout {
            return;
        }
        let dynamodb = &self.dynamodb;
        if layout == Layout::HeadAndBody {
            let mut homes =
                followers::homes(store, tweet.author, FollowerShard::WHOLE, usize::MAX).await.unwrap();
            homes.push(TimelineId::Home(tweet.author));
            let active = timelines::taking_deliveries(store, homes).await.unwrap();
            let deliver = async |home| _ = timelines::deliver(store, home, &[tweet]).await.unwrap();
            return stream::iter(active.others).for_each_concurrent(WRITES_AT_ONCE, deliver).await;
        }
        let mut readers = followers::of(store, tweet.author, FollowerShard::WHOLE, usize::MAX).await.unwrap();
        readers.push(tweet.author);
        let deliver = async |reader| match (layout, self.is_due_a_trim(layout, reader)) {
            (Layout::List, trim) => list::deliver(dynamodb, reader, tweet, trim).await,
            (_, trim) => rows::deliver(dynamodb, reader, tweet, trim).await,
        };
        stream::iter(readers).for_each_concurrent(WRITES_AT_ONCE, deliver).await;
    }

    fn is_due_a_trim(&self, layout: Layout, reader: UserId) -> bool {
        let mut deliveries = self.deliveries.borrow_mut();
        // An id's low bits are random, so readers are anywhere between two trims.
        let count = deliveries.entry((layout == Layout::List, reader)).or_insert(reader.get());
        *count += 1;
        count.is_multiple_of(TRIM as u64)
    }

    pub async fn page(&self, layout: Layout, reader: UserId) -> Vec<TweetId> {
        let entries = self.newest(layout, reader, Window::ALL).await;
        let viewer = Viewer { id: Some(reader), country: None };
        Reader::new(&self.store, &viewer).visible(Surface::Home, &entries).await.unwrap()
    }

    /// The baselines poll by id, which misses late deliveries but is the cheapest that they can do.
    async fn has_news(
        &self,
        layout: Layout,
        reader: UserId,
        (watermark, newest): &(Watermark, TweetId),
    ) -> bool {
        if layout == Layout::HeadAndBody {
            return !home::arrivals(&self.store, reader, watermark, Eventual)
                .await
                .unwrap()
                .unwrap()
                .is_empty();
        }
        !self.newest(layout, reader, Window::ALL.at_least(newest.next())).await.is_empty()
    }

    async fn newest(&self, layout: Layout, reader: UserId, window: Window) -> Vec<Entry> {
        let store = &self.store;
        match layout {
            Layout::HeadAndBody => {
                let timelines = home::timelines(store, reader, None).await.unwrap();
                let timelines = timelines.iter().map(AsRef::as_ref).collect_vec();
                let view = HomeView::merge(&timelines, &Watermark::new([]), TweetId::MAX, |_| true);
                view.within(window).take(PAGE).copied().collect()
            }
            Layout::List => list::newest(&self.dynamodb, reader, window.oldest).await,
            Layout::Rows => rows::newest(&self.dynamodb, reader, window.oldest).await,
            Layout::NoFanout => {
                let edges = graph::edges_from(store, reader, Eventual).await.unwrap();
                let authors = edges.into_iter().map(|(author, _)| author).chain([reader]).collect_vec();
                authored::merged(store, &authors, window, PAGE, Eventual).take(PAGE, |_| true).await.unwrap()
            }
        }
    }
}
