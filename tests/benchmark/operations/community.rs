//! A stack with a graph, a few real tweets by every account, and full home timelines.

use flockline_model::{Entry, UserId};
use flockline_testing::User;
use futures::{StreamExt, stream};
use itertools::Itertools;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::data::{Graph, Post};
use crate::padding;
use crate::rig::{AT_ONCE, Rig, acted_for, for_all, load_follows, settle_without_fanout};

pub const PAGE: usize = 20;
const TWEETS_EACH: usize = 3;

/// Its consumers are paused. An account is its index.
pub struct Community {
    pub rig: Rig,
    pub users: Vec<User>,
    pub ids: Vec<UserId>,
    pub followers: Graph,
    /// What each home was filled with, oldest first.
    pub homes: Vec<Vec<Entry>>,
    /// Those whose homes have a page of real tweets.
    pub readers: Vec<usize>,
    texts: Vec<String>,
    random: parking_lot::Mutex<StdRng>,
}

impl Community {
    pub async fn load(rig: Rig, graph: &Graph, posts: &[Post]) -> Self {
        eprintln!("operations: loading {} accounts", graph.len());
        let users = acted_for(&rig, graph.len()).await;
        load_follows(&rig, &users, graph).await;
        let mut followers = vec![Vec::new(); graph.len()];
        for (follower, followed) in graph.iter().enumerate() {
            followed.iter().for_each(|followee| followers[*followee].push(follower));
        }
        let texts = posts.iter().map(|post| post.text.clone());
        let mut community = Self {
            ids: users.iter().map(|user| user.id.parse().unwrap()).collect(),
            readers: (0..graph.len()).filter(|account| graph[*account].len() * TWEETS_EACH >= PAGE).collect(),
            texts: texts.filter(|text| flockline_text::validate(text, 280).is_ok()).collect(),
            random: StdRng::seed_from_u64(5).into(),
            homes: Vec::new(),
            rig,
            users,
            followers,
        };
        community.homes = community.fill_homes(graph).await;
        community
    }

    async fn fill_homes(&self, graph: &Graph) -> Vec<Vec<Entry>> {
        self.rig.pause().await;
        let authors = (0..graph.len()).cycle().take(TWEETS_EACH * graph.len());
        let tweets: Vec<_> =
            stream::iter(authors).map(|author| self.post(author)).buffered(AT_ONCE).collect().await;
        settle_without_fanout(&self.rig).await;
        self.rig.pause().await;

        let by_author = tweets.into_iter().into_group_map_by(|entry| entry.author);
        let home = |reader: usize| {
            let authors = graph[reader].iter().chain([&reader]).map(|author| self.ids[*author]).collect_vec();
            let real =
                authors.iter().flat_map(|author| by_author[author].clone()).sorted_by_key(|entry| entry.id);
            padding::entries(&authors, real.as_slice())
        };
        let homes = (0..graph.len()).map(home).collect_vec();
        for_all(self.ids.iter().zip(&homes), async |(id, home)| {
            padding::fill_home(&self.rig, *id, home).await
        })
        .await;
        homes
    }

    pub async fn post(&self, author: usize) -> Entry {
        let id = self.users[author].post(self.any_text()).await.id.parse().unwrap();
        Entry::plain(id, self.ids[author])
    }

    /// How many timelines a tweet goes to, its author's included.
    pub fn audience(&self, author: usize) -> usize {
        self.followers[author].len() + 1
    }

    pub fn any_account(&self) -> usize {
        self.random.lock().random_range(0..self.users.len())
    }

    pub fn any_reader(&self) -> usize {
        *self.readers.choose(&mut self.random.lock()).unwrap()
    }

    pub fn any_text(&self) -> &str {
        self.texts.choose(&mut self.random.lock()).unwrap()
    }
}
