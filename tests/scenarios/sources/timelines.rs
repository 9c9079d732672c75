//! What lists, communities and followed hashtags have in common with home.

use flockline::Options;
use flockline_local::Overrides;
use flockline_testing::{Group, TestApp, Tweet, User, owned};
use serde_json::json;

use crate::operating::remove_all;

struct Scene {
    app: TestApp,
    author: User,
    /// They are a member of the community, and own the list.
    reader: User,
    tag_follower: User,
    groups: [Group; 2],
}

impl Scene {
    /// Its timelines hold ten entries. With a threshold of 1, every source is a large one.
    async fn with_threshold(threshold: &str) -> Self {
        let options =
            Options { parameters: owned(&[("CelebrityThreshold", threshold)]), ..Options::default() };
        let overrides =
            Overrides { variables: owned(&[("TIMELINE_CAPACITY", "10")]), ..Overrides::default() };
        let app = TestApp::launch_with(options, overrides).await;
        let [author, reader, tag_follower, fan] =
            app.accounts(["author", "reader", "tag_follower", "fan"]).await;
        let groups =
            [reader.make_list(false, &[&author]).await, author.found(json!({"access": "public"})).await];
        reader.join(&groups[1]).await.success();
        tag_follower.follow_tag("news").await;
        fan.follow(&author).await;
        app.settle().await;
        Self { app, author, reader, tag_follower, groups }
    }

    async fn post(&self) -> Tweet {
        let body = json!({"text": "#news", "community_id": self.groups[1].id, "share_with_followers": true});
        let tweet = self.author.publish(body).await;
        self.app.settle().await;
        tweet
    }

    async fn assert_all_show(&self, tweets: &[Tweet]) {
        let Self { reader, tag_follower, groups: [list, club], .. } = self;
        let all = [
            reader.read(list).await,
            reader.read(club).await,
            reader.home_by(3).await,
            tag_follower.home_by(3).await,
        ];
        all.iter().enumerate().for_each(|(place, shown)| assert_eq!(shown, tweets, "timeline {place}"));
    }
}

#[tokio::test]
async fn they_page_exactly_past_what_is_cached_and_are_rebuilt_when_lost() {
    for threshold in ["100", "1"] {
        let (scene, mut tweets) = (Scene::with_threshold(threshold).await, Vec::new());
        scene.assert_all_show(&[]).await;
        for _ in 0..25 {
            tweets.insert(0, scene.post().await);
        }
        scene.assert_all_show(&tweets).await;

        remove_all(&scene.app, "TimelinesTable").await;
        scene.app.settle_cold().await;
        scene.assert_all_show(&tweets).await;
        tweets.insert(0, scene.post().await);
        scene.assert_all_show(&tweets).await;
    }
}

#[tokio::test]
async fn they_are_polled_with_sync_tokens_of_their_own() {
    for threshold in ["100", "1"] {
        let scene = Scene::with_threshold(threshold).await;
        let Scene { reader, author, groups: [list, club], .. } = &scene;
        for (group, other) in [(list, club), (club, list)] {
            let mut page = reader.page_of(group, "").await;
            let tweet = scene.post().await;
            assert_eq!(
                [reader.poll_in(group, &mut page).await, reader.poll_in(group, &mut page).await],
                [vec![tweet], vec![]]
            );
            let foreign =
                other.path(&format!("/tweets?sync_token={}", page["meta"]["sync_token"].as_str().unwrap()));
            reader.get(&foreign).await.assert_problem(400, "sync_token");

            reader.mute(author).await;
            scene.post().await;
            assert_eq!((reader.poll_in(group, &mut page).await, page["meta"].get("gap")), (vec![], None));
            reader.undo("muting", &author.id).await;
            scene.app.settle().await;
            reader.poll_in(group, &mut page).await;
            assert_eq!(page["meta"]["gap"], true);
        }
    }
}

#[tokio::test]
async fn one_socket_streams_them_side_by_side_with_edits_and_deletions() {
    for threshold in ["100", "1"] {
        let scene = Scene::with_threshold(threshold).await;
        let (mut socket, mut by_tag) =
            (scene.reader.watch_home().await, scene.tag_follower.watch_home().await);
        for group in &scene.groups {
            socket.watch(group).await;
        }
        let mut assert_all_get = async |kind: &str, tweet: &Tweet| {
            scene.app.settle().await;
            let (mut events, expected) = (
                socket.summary().await,
                ["community", "home", "list"].map(|id| format!("{id}: {kind} {}", tweet.id)),
            );
            // An edit or a deletion is told once for each source of the tweet.
            events.dedup_by(|one, other| kind != "tweet" && one == other);
            assert_eq!(
                (events, by_tag.summary().await),
                (expected.to_vec(), vec![expected[1].clone()]),
                "{threshold}"
            );
        };

        let tweet = scene.post().await;
        assert_all_get("tweet", &tweet).await;
        scene.author.edit(&tweet, "better #news").await;
        assert_all_get("edit", &tweet).await;
        scene.author.delete_tweet(&tweet).await;
        assert_all_get("delete", &tweet).await;
    }
}

#[tokio::test]
async fn a_socket_that_comes_back_gets_what_it_missed() {
    for place in 0..2 {
        let scene = Scene::with_threshold("100").await;
        let (group, mut socket) = (&scene.groups[place], scene.reader.connect().await);
        socket.watch(group).await;
        let deleted = scene.post().await;
        assert_eq!(socket.tweets().await, std::slice::from_ref(&deleted));
        let mut frame = group.channel();
        frame["sync_token"] = socket.close().await.into();

        scene.author.delete_tweet(&deleted).await;
        let missed = scene.post().await;
        let mut socket = scene.reader.connect().await;
        socket.subscribe("again", frame).await;
        assert_eq!(
            socket.summary().await,
            [format!("again: delete {}", deleted.id), format!("again: tweet {}", missed.id)]
        );
    }
}

#[tokio::test]
async fn a_frame_names_its_list_or_community_and_nothing_else() {
    let Scene { reader, groups: [list, _], app: _app, .. } = Scene::with_threshold("100").await;
    let mut socket = reader.connect().await;
    socket.watch(&list).await;
    for (frame, cause) in [
        (json!({"channel": "list"}), "`list_id` goes with"),
        (json!({"channel": "home", "community_id": "1"}), "`list_id` goes with"),
        (json!({"channel": "community", "community_id": "1"}), "does not exist"),
        (json!({"channel": "search", "query": format!("list:{}", list.id)}), "the channel `list`"),
        (list.channel(), "each list"),
    ] {
        let answer = socket.try_subscribe("other", frame).await;
        assert!(answer["detail"].as_str().is_some_and(|detail| detail.contains(cause)), "{answer}");
    }
}

#[tokio::test]
async fn a_member_who_is_removed_is_pushed_nothing_more_of_a_members_only_community() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let club = ada.found(json!({"access": "members"})).await;
    ben.join(&club).await.success();
    let (mut socket, old) = (ben.watch_home().await, ada.post_in(&club, "old").await);
    app.settle().await;
    socket.events().await;
    socket.watch(&club).await;
    socket.track("old OR new").await;

    ada.ban(&club, &ben).await.success();
    ada.post_in(&club, "new").await;
    ada.delete_tweet(&old).await;
    ada.delete(&club.path("")).await.success();
    app.settle().await;
    assert_eq!(socket.summary().await, [""; 0]);
}

#[tokio::test]
async fn a_followed_celebritys_post_is_found_below_the_floor_of_its_communitys_feed() {
    let scene = Scene::with_threshold("1").await;
    let Scene { app, author, reader, groups: [_, club], .. } = &scene;
    let member = app.account("member").await;
    member.join(club).await.success();
    reader.follow(author).await;
    app.settle().await;
    // The author's feed ends before the post, and the community's after it.
    let mut tweets = author.post_many(12).await;
    tweets.insert(0, author.post_in(club, "inside").await);
    for _ in 0..12 {
        tweets.insert(0, member.post_in(club, "later").await);
        app.settle().await;
    }
    remove_all(app, "TimelinesTable").await;
    app.settle_cold().await;
    assert_eq!(reader.home_by(3).await, tweets);
}
