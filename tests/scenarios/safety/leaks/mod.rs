//! Nothing of a protected or members-only tweet reaches an outsider, by any operation of the OpenAPI document, any channel of a
//! socket, or any message. A new route is covered as soon as it is declared.

mod requests;
mod world;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use flockline::{Interceptor, Options};
use flockline_testing::{TestApp, owned};
use serde_json::json;

use self::requests::{Operation, operations};
use self::world::{Door, MARKER, Viewer, World};
use crate::notifications::ALL_CHANNELS;

/// It takes no tweet by an account that its reader follows.
const DISCOVER: &str = "get /2/users/{id}/discover";
/// Only she has uploads, so any URL with this in it leads to one of hers.
const UPLOADS: &str = "/uploads/media/";
const OUTLETS: [&str; 9] =
    ["home", "list", "community", "notifications", "search", "firehose", "email", "sms", "push"];

async fn shows_marker(world: &World, operation: &Operation<'_>, viewer: &Viewer) -> bool {
    let answers = operation.answers(&viewer.user, &world.names(viewer)).await;
    let is_understood = answers.iter().any(|it| it.status != 400)
        || operation.path.ends_with("/confirm")
        || operation.path.starts_with("/2/media");
    assert!(is_understood && answers.iter().all(|it| it.status < 500), "{}: {answers:?}", operation.name());
    let counts_it =
        |text: &str| text.contains("total_tweet_count") && !text.contains(r#"total_tweet_count\":0"#);
    let texts = answers.iter().map(|answer| format!("{:?} {}", answer.headers, answer.json));
    texts.into_iter().any(|text| text.contains(MARKER) || text.contains(UPLOADS) || counts_it(&text))
}

/// Lets her carry on, and gives the outlets by which the marker reached the outsiders, and the follower.
async fn outlets_with_marker(world: &mut World) -> [BTreeSet<String>; 2] {
    let before = world.app.get("/local/sent").await.success();
    world.carry_on().await;
    let mut reached = [BTreeSet::new(), BTreeSet::new()];
    for viewer in world.outsiders.iter_mut().chain([&mut world.follower]) {
        let events =
            viewer.socket.events().await.into_iter().filter(|event| event.to_string().contains(MARKER));
        reached[usize::from(viewer.name == "follower")]
            .extend(events.map(|event| event["id"].as_str().unwrap().to_owned()));
    }
    for channel in ["email", "sms", "push", "events"] {
        let sent =
            world.app.sent_so_far(channel).await.into_iter().skip(before[channel].as_array().unwrap().len());
        for message in sent.map(|message| message.to_string()).filter(|message| message.contains(MARKER)) {
            let is_the_followers =
                ["follower@example.com", "+15555550109", "0a1b09"].iter().any(|it| message.contains(it));
            reached[usize::from(is_the_followers)].insert(channel.to_owned());
        }
    }
    reached
}

fn parameters(more: &[(&str, &str)]) -> Options {
    Options {
        parameters: owned(&[ALL_CHANNELS, &[("EventTopic", "on")], more].concat()),
        ..Options::default()
    }
}

#[tokio::test]
async fn no_outsider_gets_a_protected_tweet_by_any_way_and_a_follower_does() {
    assert_nothing_leaks(Door::ProtectedAccount).await;
}

#[tokio::test]
async fn no_outsider_gets_a_members_only_post_by_any_way_and_a_member_does() {
    assert_nothing_leaks(Door::MembersOnlyCommunity).await;
}

#[tokio::test]
async fn the_same_search_finds_a_leak_on_any_one_surface_for_which_protection_is_off() {
    assert_all_leaks_without(Door::ProtectedAccount, r#""protected":"#).await;
}

#[tokio::test]
async fn the_same_search_finds_a_leak_on_any_one_surface_for_which_membership_is_not_asked() {
    assert_all_leaks_without(Door::MembersOnlyCommunity, r#""access":"#).await;
}

async fn assert_nothing_leaks(door: Door) {
    let document = json!(flockline::openapi());
    let (mut world, operations) =
        (World::in_the_open(TestApp::warm(3, parameters(&[])).await, door).await, operations(&document));
    // Every environment now holds her tweets, and her account and community as public ones.
    for operation in operations.iter().filter(|it| it.reads_tweets()) {
        for viewer in &world.outsiders[..3] {
            shows_marker(&world, operation, viewer).await;
        }
    }
    for operation in operations.iter().filter(|it| it.sums_up()) {
        assert!(
            shows_marker(&world, operation, &world.outsiders[0]).await,
            "{} is not put to the test",
            operation.name()
        );
    }
    world.lock().await;
    let [leaked, delivered] = outlets_with_marker(&mut world).await;
    assert_eq!(leaked, BTreeSet::new());
    assert_eq!(
        delivered,
        OUTLETS.iter().filter(|it| **it != "firehose").map(|it| (*it).to_owned()).collect()
    );

    for operation in &operations {
        if operation.reads_tweets() && operation.name() != DISCOVER {
            assert!(
                shows_marker(&world, operation, &world.follower).await,
                "{} is not put to the test",
                operation.name()
            );
        }
        if operation.sums_up() {
            assert!(
                !shows_marker(&world, operation, &world.follower).await,
                "{} counts what is private",
                operation.name()
            );
        }
        // A moderator's writes would take her tweets away.
        for viewer in world.outsiders.iter().filter(|it| operation.method == "get" || it.name != "moderator")
        {
            assert!(
                !shows_marker(&world, operation, viewer).await,
                "{} leaks to the {}",
                operation.name(),
                viewer.name
            );
        }
    }
}

/// The rule is switched off from outside the functions: they read every record without its `attribute`.
async fn assert_all_leaks_without(door: Door, attribute: &'static str) {
    let is_off = Arc::new(AtomicBool::new(false));
    let switch = Arc::clone(&is_off);
    let interceptor = Interceptor::new(move |call| {
        let is_off = switch.load(Ordering::SeqCst) && call.service() == "dynamodb";
        async move {
            let mut reply = call.send().await?;
            if is_off {
                reply.body =
                    String::from_utf8_lossy(&reply.body).replace(attribute, r#""overlooked":"#).into();
            }
            Ok(reply)
        }
    });
    let options = Options { interceptor: Some(interceptor), ..parameters(&[("CacheMegabytes", "0")]) };
    let (mut world, document) =
        (World::in_the_open(TestApp::launch(options).await, door).await, json!(flockline::openapi()));
    world.lock().await;

    is_off.store(true, Ordering::SeqCst);
    let [leaked, _] = outlets_with_marker(&mut world).await;
    assert_eq!(leaked, OUTLETS.map(String::from).into());
    for operation in operations(&document).iter().filter(|it| it.reads_tweets() || it.sums_up()) {
        for leaks in [true, false] {
            is_off.store(leaks, Ordering::SeqCst);
            assert_eq!(
                shows_marker(&world, operation, &world.outsiders[0]).await,
                leaks,
                "{}",
                operation.name()
            );
        }
    }
}
