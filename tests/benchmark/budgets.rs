//! What single requests cost, from cold caches.

use std::time::Duration;

use flockline_testing::User;
use serde_json::{Value, json};

use crate::report::{Table, Target};
use crate::rig::{Cost, Rig, for_all};

const PAGE: usize = 20;
const CELEBRITIES: usize = 10;

pub async fn measure() -> Table {
    let mut table = Table::new("Budgets");
    for follows in [20, 5000] {
        reading(&mut table, follows).await;
    }
    posting(&mut table).await;
    celebrities(&mut table).await;
    table
}

async fn home(reader: &User, query: &str) -> Value {
    reader.home_page(&format!("max_results={PAGE}&expansions=author_id&{query}")).await
}

/// The cost of a page, which must be a full one by as many authors.
async fn page(rig: &Rig, reader: &User, query: &str) -> (Value, Cost) {
    let (page, cost) = rig.cost("read-timeline", home(reader, query)).await;
    assert_eq!(page["includes"]["users"].as_array().unwrap().len(), PAGE);
    (page, cost)
}

async fn empty_poll(rig: &Rig, reader: &User, page: &Value) -> Cost {
    let query = format!("sync_token={}", page["meta"]["sync_token"].as_str().unwrap());
    let (poll, cost) = rig.cost("read-timeline", home(reader, &query)).await;
    assert_eq!(poll["meta"]["result_count"], 0);
    cost
}

async fn reading(table: &mut Table, follows: usize) {
    let rig = Rig::with(&[]).await;
    let (reader, authors) = (rig.account("reader").await, rig.named_crowd("author", follows).await);
    for_all(&authors, async |author| reader.follow(author).await).await;
    let mut tweets = Vec::new();
    for author in authors.iter().cycle().take(follows.max(1000)) {
        tweets.push(author.post("a tweet of ordinary length, with nothing much to say").await);
    }
    let mut add =
        |what: &str, value, target| table.add(format!("Following {follows}: {what}"), value, target);

    let (first, cost) = page(&rig, &reader, "").await;
    add("read units for a page of 20", cost.read_units, Target::AtMost(24.0));
    add("round trips for it", cost.round_trips, Target::AtMost(3.0));
    add(
        "read units for an empty poll",
        empty_poll(&rig, &reader, &first).await.read_units,
        Target::AtMost(2.0),
    );

    let (_, cost) = page(&rig, &reader, &format!("until_id={}", tweets[tweets.len() - 900].id)).await;
    add("read units for a page past the cache", cost.read_units, Target::None);

    rig.advance_clock(Duration::from_hours(31 * 24)).await;
    let (rebuilt, cost) = page(&rig, &reader, "").await;
    assert_eq!(rebuilt["data"], first["data"]);
    add("read units for a rebuild and its page", cost.read_units, Target::None);
    add("write units for it", cost.write_units, Target::None);
    add("requests for it", cost.requests, Target::None);
}

async fn posting(table: &mut Table) {
    let rig = Rig::with(&[]).await;
    let ada = rig.account("ada").await;
    let (parent, cost) = rig.cost("post", ada.post("hello")).await;
    table.add("Write units to post", cost.write_units, Target::AtMost(12.0));

    let body = json!({"text": "東".repeat(130) + " @ada #tag", "external_id": "1", "reply": {"in_reply_to_tweet_id": parent.id}});
    let keyed = ada.with_header("idempotency-key", "1");
    let (answer, cost) = rig.cost("post", keyed.post_json("/2/tweets", body)).await;
    answer.success();
    table.add("The same for a long reply with both kinds of key", cost.write_units, Target::AtMost(12.0));
}

async fn celebrities(table: &mut Table) {
    let rig = Rig::with(&[("CelebrityThreshold", "50")]).await;
    let (stars, fans) = (rig.named_crowd("star", CELEBRITIES).await, rig.named_crowd("fan", 2000).await);
    for (index, star) in stars.iter().enumerate() {
        for_all(&fans[..if index == 0 { 2000 } else { 50 }], async |fan| fan.follow(star).await).await;
    }
    rig.settle().await;
    for (star, followers) in [(&stars[1], 50), (&stars[0], 2000)] {
        let before = rig.usage("fanout").await;
        star.post("hello, everyone").await;
        rig.settle().await;
        let used = rig.usage("fanout").await - before;
        table.add(
            format!("Write units in fanout for a celebrity with {followers} followers"),
            used.write_units,
            Target::AtMost(2.0),
        );
    }
    let cost = empty_poll(&rig, &fans[0], &home(&fans[0], "").await).await;
    let budget = Target::AtMost(2.0 + CELEBRITIES as f64);
    table.add(
        format!("Read units for an empty poll, following {CELEBRITIES} celebrities"),
        cost.read_units,
        budget,
    );
}
