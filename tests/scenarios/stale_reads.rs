//! Replicas lag, and each read may come from another one.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use flockline::{Call, Interceptor, Options, Reply};
use flockline_testing::{TestApp, Tweet, User, owned, tweets_in};
use parking_lot::Mutex;
use reqwest::StatusCode;
use serde_json::Value;

use crate::absence::raise_floor;
use crate::home::reader_and_author;
use crate::home_cache::{TABLE, key};

/// While it is behind, an eventually consistent read finds each item of its table, and each query's rows, as they were first read.
#[derive(Default)]
struct Replica {
    first_answers: Mutex<HashMap<Value, Option<Value>>>,
    is_behind: AtomicBool,
}

impl Replica {
    fn answer(&self, key: &Value, current: Option<&Value>, request: &Value) -> Option<Value> {
        let first = self.first_answers.lock().entry(key.clone()).or_insert_with(|| current.cloned()).clone();
        let lags = request["ConsistentRead"] != true && self.is_behind.load(Ordering::Relaxed);
        if lags { first } else { current.cloned() }
    }

    fn rewrite(&self, table: &str, request: &Value, reply: &mut Value) {
        let batch = &request["RequestItems"][table];
        if let Some(keys) = batch["Keys"].as_array() {
            let found = reply["Responses"][table].as_array().cloned().unwrap_or_default();
            let current =
                |key: &Value| found.iter().find(|it| it["pk"] == key["pk"] && it["sk"] == key["sk"]);
            reply["Responses"][table] =
                keys.iter().filter_map(|key| self.answer(key, current(key), batch)).collect();
        } else if request["TableName"] == table && reply["Items"].is_array() {
            reply["Items"] =
                self.answer(&request["ExpressionAttributeValues"], reply.get("Items"), request).into();
        } else if request["TableName"] == table {
            reply["Item"] = self.answer(&request["Key"], reply.get("Item"), request).into();
        }
    }

    async fn of(table: &'static str) -> (TestApp, Arc<Self>) {
        let replica = Arc::new(Self::default());
        let shared = Arc::clone(&replica);
        let intercept = Interceptor::new(move |call: Call| {
            let replica = Arc::clone(&shared);
            async move {
                let reply = call.send().await?;
                if !call.operation().ends_with("GetItem") && call.operation() != "Query" {
                    return Ok(reply);
                }
                let [request, mut answer]: [Value; 2] =
                    [call.body(), &reply.body[..]].map(|body| serde_json::from_slice(body).unwrap());
                replica.rewrite(table, &request, &mut answer);
                Ok(Reply::new(StatusCode::OK, answer.to_string()))
            }
        });
        let parameters = owned(&[("CelebrityThreshold", "2")]);
        let options = Options { parameters, interceptor: Some(intercept), ..Options::default() };
        (TestApp::launch(options).await, replica)
    }

    fn lag(&self, is_behind: bool) {
        self.is_behind.store(is_behind, Ordering::Relaxed);
    }
}

async fn lose_home(app: &TestApp, reader: &User) {
    app.dynamodb().delete_item().table_name(TABLE).set_key(key(reader, "head")).send().await.unwrap();
}

async fn next_page(reader: &User, page: &Value) -> Vec<Tweet> {
    let token = page["meta"]["next_token"].as_str().unwrap();
    tweets_in(&reader.home_page(&format!("pagination_token={token}")).await)
}

#[tokio::test]
async fn a_later_page_has_all_that_the_first_pages_sync_token_has_passed() {
    let (app, replica) = Replica::of(TABLE).await;
    let [ada, ben] = reader_and_author(&app).await;
    let (late, held) = app.holding("FanoutQueue", ben.post("late")).await;
    let newer = ben.post_many(2).await;
    app.settle().await;
    assert_eq!(ada.home().await, newer);

    app.deliver("FanoutQueue", &held).await;
    let first = ada.home_page("max_results=2").await;
    replica.lag(true);
    assert_eq!(next_page(&ada, &first).await, [late]);
}

#[tokio::test]
async fn following_again_brings_back_tweets_that_only_a_replica_still_has() {
    let (app, replica) = Replica::of(TABLE).await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let (tweets, _) = app.holding("FanoutQueue", ben.post_many(2)).await;
    ada.follow(&ben).await;
    app.settle().await;
    replica.first_answers.lock().clear();
    assert_eq!(ada.home().await, tweets);
    ada.unfollow(&ben).await;
    lose_home(&app, &ada).await;
    assert_eq!(ada.home().await, []);

    replica.lag(true);
    ada.follow(&ben).await;
    app.settle().await;
    replica.lag(false);
    assert_eq!(ada.home().await, tweets);
}

#[tokio::test]
async fn a_home_rebuilt_without_a_celebrity_is_not_read_with_marks_that_lack_them() {
    let (app, replica) = Replica::of("marks#").await;
    let [ada, ben, star] = app.accounts(["ada", "ben", "star"]).await;
    let tweets = star.post_many(2).await;
    assert_eq!(ada.home().await, []);
    for fan in [&ada, &ben] {
        fan.follow(&star).await;
    }
    app.settle().await;
    lose_home(&app, &ada).await;
    assert_eq!(ada.home().await, tweets);

    replica.lag(true);
    assert_eq!(ada.home().await, tweets);
}

#[tokio::test]
async fn a_feed_that_joins_between_two_pages_takes_no_tweets_place() {
    let app = TestApp::with(&[("CelebrityThreshold", "2")]).await;
    let [ada, ben, cy, star] = app.accounts(["ada", "ben", "cy", "star"]).await;
    for (fan, followed) in [(&ada, &ben), (&ben, &star), (&cy, &star)] {
        fan.follow(followed).await;
    }
    app.settle().await;
    let oldest = ben.post("retweeted").await;
    ben.post("below the retweet").await;
    star.retweet(&oldest).await;
    ben.post("above the retweet").await;
    app.settle().await;

    let ((), held) = app.holding("FanoutQueue", ada.follow(&star)).await;
    let first = ada.home_page("max_results=2").await;
    app.deliver("FanoutQueue", &held).await;
    assert_eq!(next_page(&ada, &first).await, [oldest]);
}

#[tokio::test]
async fn a_rebuild_between_two_pages_neither_skips_nor_repeats_a_retweeted_tweet() {
    for lost in ["head", "body"] {
        let app = TestApp::start().await;
        let [ada, ben] = reader_and_author(&app).await;
        let (awaited, shown) = (ada.post("its retweet is late").await, ada.post("its retweet shows").await);
        let middle = ben.post("middle").await;
        app.settle().await;
        let _late = app.holding("FanoutQueue", ben.retweet(&awaited)).await;
        let prompt = ben.retweet(&shown).await;
        app.settle().await;
        let first = ada.home_page("max_results=2").await;
        assert_eq!(tweets_in(&first), [prompt, middle]);

        app.dynamodb().delete_item().table_name(TABLE).set_key(key(&ada, lost)).send().await.unwrap();
        assert_eq!(next_page(&ada, &first).await, [awaited], "without its {lost}");
    }
}

#[tokio::test]
async fn a_page_whose_token_is_past_an_unmute_does_not_trust_a_stale_mute_above_the_floor_or_below() {
    for is_below in [false, true] {
        let (app, replica) = Replica::of("GraphTable").await;
        let [ada, ben] = reader_and_author(&app).await;
        let hello = ben.post("hello").await;
        ada.mute(&ben).await;
        app.settle().await;
        if is_below {
            raise_floor(&app, &ada, &hello).await;
        }
        assert_eq!(ada.home().await, []);

        replica.lag(true);
        ada.undo("muting", &ben.id).await;
        app.settle().await;
        replica.first_answers.lock().retain(|key, _| !key.to_string().contains("marks#"));
        assert_eq!(ada.home().await, [hello]);
    }
}

#[tokio::test]
async fn a_rebuild_skips_nothing_after_more_retweets_than_a_token_remembers() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let awaited = ada.post("its retweet is late").await;
    let originals = app.account("stranger").await.post_many(110).await;
    let middle = ben.post_many(2).await;
    app.settle().await;
    let _late = app.holding("FanoutQueue", ben.retweet(&awaited)).await;
    for original in &originals {
        ben.retweet(original).await;
    }
    app.settle().await;
    let first = ada.home_page("max_results=100").await;
    let token = first["meta"]["next_token"].as_str().unwrap();
    let second = ada.home_page(&format!("max_results=11&pagination_token={token}")).await;

    lose_home(&app, &ada).await;
    assert_eq!(next_page(&ada, &second).await, [middle[1].clone(), awaited]);
}

#[tokio::test]
async fn a_retweet_that_a_rebuild_leaves_to_a_new_feed_between_two_pages_is_not_skipped() {
    let app = TestApp::with(&[("CelebrityThreshold", "2")]).await;
    let [ada, ben, star] = app.accounts(["ada", "ben", "star"]).await;
    ada.follow(&star).await;
    let retweet = star.retweet(&ben.post("by a stranger").await).await;
    star.post("newer").await;
    app.settle().await;
    // The rebuild puts both into the body.
    lose_home(&app, &ada).await;
    let first = ada.home_page("max_results=1").await;

    ben.follow(&star).await;
    app.settle().await;
    app.dynamodb().delete_item().table_name(TABLE).set_key(key(&ada, "body")).send().await.unwrap();
    assert_eq!(next_page(&ada, &first).await, [retweet]);
}

#[tokio::test]
async fn a_tweet_that_a_page_has_shown_as_a_retweet_is_not_shown_again_when_that_is_gone() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let oldest = ben.post("oldest").await;
    let original = ada.post("original").await;
    let retweet = ben.retweet(&original).await;
    app.settle().await;
    let first = ada.home_page("max_results=1").await;
    assert_eq!(tweets_in(&first), [retweet]);
    ben.undo("retweets", &original.id).await;
    assert_eq!(next_page(&ada, &first).await, [oldest]);
}
