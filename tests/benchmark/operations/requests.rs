//! Flockline's own work, from the HTTP request or the queue's batch to its answer.

use std::collections::BTreeSet;

use flockline_testing::{Response, tweets_in};
use futures::future::join_all;
use itertools::Itertools;
use reqwest::Method;

use super::community::{Community, PAGE};
use super::meter::Meter;
use super::{POSTS, READS_PER_POST};
use crate::rig::for_all;

const POLLS_AND_SEARCHES_PER_POST: usize = 5;
const SOCKETS: usize = 20;
const BACKLOG: usize = 1500;

#[derive(Default)]
pub struct Requests {
    pub post: Meter,
    pub indexing: Meter,
    pub counting: Meter,
    pub delivery: Meter,
    pub home_read: Meter,
    pub empty_poll: Meter,
    pub search: Meter,
    pub push: Meter,
    pub busy_delivery: Meter,
}

impl Requests {
    pub async fn measure(community: &Community) -> Self {
        let mut requests = Self::default();
        for _ in 0..POSTS {
            requests.write(community).await;
            for turn in 0..READS_PER_POST {
                requests.read(community, turn < POLLS_AND_SEARCHES_PER_POST).await;
            }
        }
        requests.push(community).await;
        requests.work_off_a_backlog(community).await;
        requests
    }

    /// By the names that `flockline cost` knows them by.
    pub fn named(&self) -> [(&'static str, &Meter); 8] {
        [
            ("post", &self.post),
            ("indexing", &self.indexing),
            ("counting", &self.counting),
            ("delivery", &self.delivery),
            ("home_read", &self.home_read),
            ("empty_poll", &self.empty_poll),
            ("search", &self.search),
            ("push", &self.push),
        ]
    }

    async fn write(&mut self, community: &Community) {
        let (rig, author) = (&community.rig, community.any_account());
        self.post.sample(rig, 1, community.post(author)).await;
        for (meter, queue) in [(&mut self.indexing, "IngestQueue"), (&mut self.counting, "TallyQueue")] {
            let batch = rig.hold(queue).await;
            meter.sample(rig, 1, rig.deliver(queue, &batch)).await;
        }
        // With many readers, an instance has seldom seen the same one before.
        rig.stack.restart("FanoutFunction").await.unwrap();
        self.delivery.sample(rig, community.audience(author), fan_out(community)).await;
    }

    async fn read(&mut self, community: &Community, with_more: bool) {
        let (rig, reader) = (&community.rig, &community.users[community.any_reader()]);
        let query = format!("max_results={PAGE}&expansions=author_id");
        let mut page = self.home_read.sample(rig, 1, reader.home_page(&query)).await;
        assert_eq!(tweets_in(&page).len(), PAGE);
        if !with_more {
            return;
        }
        let is_plain = |word: &&str| word.len() > 2 && word.chars().all(char::is_lowercase);
        if let Some(word) = tweets_in(&page).iter().flat_map(|tweet| tweet.text.split(' ')).find(is_plain) {
            let search = reader.request(Method::GET, "/2/tweets/search/recent").query(&[("query", word)]);
            self.search.sample(rig, 1, Response::to(search)).await.success();
        }
        assert_eq!(self.empty_poll.sample(rig, 1, reader.poll(&mut page)).await, []);
    }

    async fn push(&mut self, community: &Community) {
        let rig = &community.rig;
        let online: BTreeSet<_> = (0..SOCKETS).map(|_| community.any_reader()).collect();
        let mut sockets = join_all(online.iter().map(|reader| community.users[*reader].watch_home())).await;
        let listeners = |author: &usize| {
            online.iter().filter(|it| *it == author || community.followers[*author].contains(it)).count()
        };
        for author in
            std::iter::repeat_with(|| community.any_account()).filter(|it| listeners(it) > 0).take(POSTS)
        {
            community.post(author).await;
            fan_out(community).await;
            let batch = rig.hold("PushQueue").await;
            self.push.sample(rig, listeners(&author), rig.deliver("PushQueue", &batch)).await;
        }
        let frames = join_all(sockets.iter_mut().map(|socket| socket.tweets())).await.concat();
        assert_eq!(frames.len(), self.push.operations);
        join_all(sockets.into_iter().map(|socket| socket.close())).await;
    }

    /// The pollers and the function choose the batches, as they would on a busy queue.
    async fn work_off_a_backlog(&mut self, community: &Community) {
        let (rig, authors) = (&community.rig, (0..BACKLOG).map(|_| community.any_account()).collect_vec());
        for_all(&authors, async |author| _ = community.post(*author).await).await;
        for queue in ["IngestQueue", "TallyQueue", "NotifyQueue"] {
            rig.hold(queue).await;
        }
        let deliveries = authors.iter().map(|author| community.audience(*author)).sum();
        let drain = async {
            rig.resume().await;
            rig.settle().await;
        };
        self.busy_delivery.sample(rig, deliveries, drain).await;
    }
}

pub async fn fan_out(community: &Community) {
    community.rig.work_off("FanoutQueue").await;
    community.rig.work_off("BulkFanoutQueue").await;
}
