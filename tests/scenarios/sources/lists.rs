use flockline_testing::TestApp;
use reqwest::Method;
use serde_json::json;

#[tokio::test]
async fn a_list_shows_a_new_members_earlier_tweets_and_drops_a_removed_members_at_once() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let (old, list) = (cy.post("before").await, ada.make_list(false, &[&ben]).await);
    let new = ben.post("after").await;
    app.settle().await;
    assert_eq!(ada.read(&list).await, std::slice::from_ref(&new));

    ada.enlist(&list, &cy).await.success();
    app.settle().await;
    assert_eq!(ada.read(&list).await, [new, old.clone()]);

    app.pause().await;
    ada.dismiss(&list, &ben).await.success();
    assert_eq!((ada.read(&list).await, ada.home().await), (vec![old], vec![]));
}

#[tokio::test]
async fn each_reader_sees_a_list_by_their_own_mutes_blocks_and_access() {
    let app = TestApp::start().await;
    let [owner, locked, loud, fan, muter] = app.accounts(["owner", "locked", "loud", "fan", "muter"]).await;
    locked.lock(true).await;
    locked.let_in(&fan).await;
    muter.mute(&loud).await;
    loud.block(&fan).await;
    let list = owner.make_list(false, &[&locked, &loud]).await;
    let (secret, noise) = (locked.post("secret").await, loud.post("noise").await);
    app.settle().await;

    let seen = [owner.read(&list).await, fan.read(&list).await, muter.read(&list).await];
    assert_eq!(seen, [vec![noise.clone()], vec![secret], vec![]]);
    assert_eq!(owner.search(&format!("list:{}", list.id)).await, [noise]);
    assert_eq!(owner.search(&format!("secret list:{}", list.id)).await, []);
}

#[tokio::test]
async fn a_private_list_does_not_exist_for_others_not_even_in_a_page_token() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let (private, public) = (ada.make_list(true, &[&ben]).await, ada.make_list(false, &[&ben]).await);
    ben.post("hello").await;
    app.settle().await;

    for rest in ["", "/tweets", "/members", "/followers"] {
        let answer = ben.get(&private.path(rest)).await.success();
        assert!(answer["data"].is_null() && answer["errors"][0]["reason"] == "not_found", "{answer}");
    }
    for shelf in [format!("{}/owned_lists", ada.id), "me/list_memberships".into()] {
        let page = ben.get(&format!("/2/users/{shelf}?max_results=1")).await.success();
        assert_eq!((&page["data"][0]["id"], page["meta"].get("next_token")), (&json!(public.id), None));
    }
    assert_eq!(ben.search(&format!("list:{}", private.id)).await, []);
    assert_eq!(ben.connect().await.try_subscribe("list", private.channel()).await["type"], "error");
    ben.add("followed_lists", json!({"list_id": private.id})).await.assert_problem(404, "no list");
    ben.enlist(&private, &ada).await.assert_problem(404, "no list");
    ben.enlist(&public, &ada).await.assert_problem(403, "Only its owner");
    assert_eq!(ada.ids("/2/users/me/owned_lists").await, [public.id, private.id]);
}

#[tokio::test]
async fn a_list_is_counted_followed_pinned_changed_and_deleted() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let list = ada.make_list(false, &[&ben, &ben, &ada]).await;
    ben.add("pinned_lists", json!({"list_id": list.id})).await.assert_problem(403, "own or follow");
    for shelf in ["followed_lists", "followed_lists", "pinned_lists"] {
        ben.add(shelf, json!({"list_id": list.id})).await.success();
    }
    ada.send_json(Method::PUT, &list.path(""), json!({"description": "The best"})).await.success();
    ada.send_json(Method::PUT, &list.path(""), json!({"name": " "})).await.assert_problem(400, "`name`");

    let fields = "list.fields=description,member_count,follower_count,private&expansions=owner_id";
    let pinned = ben.get(&format!("/2/users/me/pinned_lists?{fields}")).await.success();
    let expected = json!({
        "id": list.id, "name": "A list", "description": "The best", "private": false, "owner_id": ada.id,
        "member_count": 2, "follower_count": 1,
    });
    assert_eq!((&pinned["data"][0], &pinned["includes"]["users"][0]["username"]), (&expected, &json!("ada")));
    assert_eq!(ada.ids(&list.path("/followers")).await, std::slice::from_ref(&ben.id));
    assert_eq!(ben.ids(&list.path("/members")).await.len(), 2);

    ada.delete(&list.path("")).await.success();
    assert!(ben.get("/2/users/me/pinned_lists").await.success()["data"].is_null());
    assert!(ben.ids("/2/users/me/followed_lists").await.is_empty());
}

#[tokio::test]
async fn a_block_either_way_ends_membership_of_the_others_lists() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let (hers, his) = (ada.make_list(false, &[&ben, &cy]).await, ben.make_list(false, &[&ada]).await);
    ben.block(&ada).await;
    app.settle().await;

    assert_eq!(
        [cy.ids(&hers.path("/members")).await, cy.ids(&his.path("/members")).await],
        [vec![cy.id.clone()], vec![]]
    );
    ada.enlist(&hers, &ben).await.assert_problem(403, "blocks");
}

#[tokio::test]
async fn only_lists_that_are_read_take_deliveries_and_at_most_twenty_of_one_owners() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let mut lists = Vec::new();
    for _ in 0..22 {
        lists.push(ada.make_list(false, &[&ben]).await);
    }
    let delivered_to = async || {
        app.settle().await;
        let heads =
            app.items("TimelinesTable").await.into_iter().filter(|item| item["sk"].as_s().unwrap() == "head");
        heads.filter(|item| item["pk"].as_s().unwrap().starts_with('l')).count()
    };
    let first = ben.post("first").await;
    assert_eq!(delivered_to().await, 0);

    for list in &lists {
        assert_eq!(ada.read(list).await, std::slice::from_ref(&first));
    }
    let second = ben.post("second").await;
    assert_eq!(delivered_to().await, 20);
    assert_eq!(ada.read(&lists[0]).await, [second, first]);
}

#[tokio::test]
async fn a_block_that_is_acted_on_late_leaves_a_later_membership_alone() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let list = ada.make_list(false, &[]).await;
    app.pause().await;
    ada.block(&ben).await;
    ada.undo("blocking", &ben.id).await;
    ada.enlist(&list, &ben).await.success();
    app.resume().await;
    app.settle().await;
    assert_eq!(ada.ids(&list.path("/members")).await.len(), 1);
}

#[tokio::test]
async fn an_account_is_on_at_most_fifty_of_one_owners_lists() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    app.pause().await;
    for _ in 0..50 {
        ada.make_list(false, &[&ben]).await;
    }
    ada.enlist(&ada.make_list(false, &[]).await, &ben).await.assert_problem(409, "at most 50");
}

#[tokio::test]
async fn turning_a_members_retweets_on_between_two_pages_of_a_list_skips_none() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let follow =
        async |retweets| ada.add("following", json!({"target_user_id": ben.id, "retweets": retweets})).await;
    follow(false).await.success();
    let (list, retweet) = (ada.make_list(false, &[&ben]).await, ben.retweet(&cy.post("hello").await).await);
    ben.post("newer").await;
    app.settle().await;

    let first = ada.page_of(&list, "max_results=1").await;
    follow(true).await.success();
    let next = format!("pagination_token={}", first["meta"]["next_token"].as_str().unwrap());
    assert_eq!(ada.page_of(&list, &next).await["data"][0]["id"], retweet.id);
}
