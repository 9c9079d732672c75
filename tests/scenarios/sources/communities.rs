use flockline_testing::TestApp;
use reqwest::Method;
use serde_json::json;

#[tokio::test]
async fn a_post_reaches_every_members_home_once_and_its_replies_stay_inside() {
    let app = TestApp::start().await;
    let [ada, member, both, fan] = app.accounts(["ada", "member", "both", "fan"]).await;
    let club = ada.found(json!({})).await;
    for (account, joins, follows) in [(&member, true, false), (&both, true, true), (&fan, false, true)] {
        if joins {
            assert_eq!(
                account.join(&club).await.success()["data"],
                json!({"is_member": true, "pending": false})
            );
        }
        if follows {
            account.follow(&ada).await;
        }
    }
    app.settle().await;
    let mut page = both.home_page("").await;
    let inside = ada.post_in(&club, "inside").await;
    // One of X's clients sends a number.
    let number: u64 = club.id.parse().unwrap();
    let shared =
        ada.publish(json!({"text": "shared", "community_id": number, "share_with_followers": true})).await;
    let reply = ada.reply(&shared, "a reply").await;
    app.settle().await;

    let posts = vec![shared.clone(), inside.clone()];
    assert_eq!(
        [member.home().await, both.home().await, both.poll(&mut page).await],
        [(); 3].map(|()| posts.clone())
    );
    assert_eq!(fan.home().await, std::slice::from_ref(&shared));
    let all = [reply.clone(), shared.clone(), inside.clone()];
    assert_eq!(
        [fan.read(&club).await, fan.search(&format!("community:{}", club.id)).await],
        [all.clone(), all]
    );
    assert_eq!(fan.field(&reply, "community_id").await, club.id);

    let explained = async |tweet: &str| {
        member.get(&format!("/2/users/me/timelines/explain?tweet_id={tweet}")).await.success()["data"].take()
    };
    let (post, reply) = (explained(&inside.id).await, explained(&reply.id).await);
    assert_eq!(
        [&post["reason"], &post["community_id"], &reply["in_home"]],
        [&json!("community"), &json!(club.id), &json!(false)]
    );
    let answer = json!({"text": "me too", "reply": {"in_reply_to_tweet_id": shared.id}});
    fan.post_json("/2/tweets", answer).await.assert_problem(403, "Only its members");
}

#[tokio::test]
async fn joining_brings_recent_posts_and_leaving_takes_away_all_but_those_that_a_follow_brings() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let club = ada.found(json!({})).await;
    let shared =
        ada.publish(json!({"text": "shared", "community_id": club.id, "share_with_followers": true})).await;
    let inside = ada.post_in(&club, "inside").await;
    ben.join(&club).await.success();
    app.settle().await;
    assert_eq!(ben.home().await, [inside.clone(), shared.clone()]);

    ben.follow(&ada).await;
    ben.delete(&club.path("/members/me")).await.success();
    app.settle().await;
    let mut page = ben.home_page("").await;
    assert_eq!(ben.home().await, std::slice::from_ref(&shared));

    ben.join(&club).await.success();
    app.settle().await;
    ben.poll(&mut page).await;
    assert_eq!((&page["meta"]["gap"], ben.home().await), (&json!(true), vec![inside, shared]));
}

#[tokio::test]
async fn each_policy_lets_in_whom_it_says() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let by_approval =
        ada.found(json!({"name": "Chess Club", "access": "members", "join_policy": "approval"})).await;
    let by_invitation = ada.found(json!({"name": "Chess Lodge", "join_policy": "invite"})).await;
    let unlisted =
        ada.found(json!({"name": "Chess Cabal", "access": "members", "join_policy": "invite"})).await;
    let secret = ada.post_in(&by_approval, "secret").await;

    assert_eq!(ben.join(&by_approval).await.success()["data"], json!({"is_member": false, "pending": true}));
    ben.join(&by_invitation).await.assert_problem(403, "only those whom");
    assert_eq!(ben.page_of(&unlisted, "").await["errors"][0]["reason"], "not_found");
    ben.join(&unlisted).await.assert_problem(404, "no community");
    assert_eq!(ben.page_of(&by_approval, "").await["errors"][0]["reason"], "members_only");
    assert_eq!(
        ben.ids("/2/communities/search?query=chess").await,
        [by_approval.id.clone(), by_invitation.id.clone()]
    );
    assert_eq!(ben.ids("/2/communities/search?query=lod ch").await, std::slice::from_ref(&by_invitation.id));
    ben.get(&by_invitation.path("/members?pending=true")).await.assert_problem(403, "a moderator");
    ben.enlist(&by_approval, &cy).await.assert_problem(403, "a moderator");

    assert_eq!(ada.ids(&by_approval.path("/members?pending=true")).await, std::slice::from_ref(&ben.id));
    ada.enlist(&by_approval, &ben).await.success();
    assert_eq!(ben.read(&by_approval).await, std::slice::from_ref(&secret));
    let own = ben.get("/2/users/me/communities?community.fields=membership,member_count").await.success();
    assert_eq!(
        own["data"],
        json!([{"id": by_approval.id, "name": "Chess Club", "member_count": 2, "membership": "member"}])
    );

    ben.add("retweets", json!({"tweet_id": secret.id})).await.assert_problem(403, "members of a community");
    ben.post_json("/2/tweets", json!({"text": "look", "quote_tweet_id": secret.id}))
        .await
        .assert_problem(403, "members");
    ben.publish(json!({"text": "look", "quote_tweet_id": secret.id, "community_id": by_approval.id})).await;
    ada.send_json(Method::PATCH, &by_approval.path(""), json!({"access": "public"}))
        .await
        .assert_problem(409, "public");
    cy.block(&ada).await;
    ada.enlist(&unlisted, &cy).await.assert_problem(403, "blocks");
}

#[tokio::test]
async fn deleting_one_hides_its_posts_at_once_and_then_leaves_only_tombstones() {
    let app = TestApp::with(&[("CelebrityThreshold", "2")]).await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let club = ada.found(json!({"name": "Zebras"})).await;
    ben.join(&club).await.success();
    let post = ben.post_in(&club, "zebras").await;
    app.settle().await;
    assert_eq!(ada.home().await, [post]);

    app.pause().await;
    ben.delete(&club.path("")).await.assert_problem(403, "an admin");
    ada.delete(&club.path("")).await.success();
    assert_eq!(
        [ada.home().await, ben.tweets().await, ada.search("zebras").await, ada.read(&club).await],
        [[], [], [], []]
    );
    app.resume().await;
    app.settle().await;
    for table in ["TweetsTable", "FeedsTable", "AccountsTable", "GraphTable", "TimelinesTable"] {
        for item in app.items(table).await {
            let text = format!("{item:?}").to_lowercase();
            assert!(
                !text.contains("zebras") && (item.contains_key("deleted") || !text.contains(&club.id)),
                "{text}"
            );
        }
    }
}

#[tokio::test]
async fn a_back_end_makes_one_under_its_own_id_and_sets_its_members_in_bulk() {
    let app = TestApp::start().await;
    let ([ada, ben, cy], service) = (app.accounts(["ada", "ben", "cy"]).await, app.service().await);
    let new =
        json!({"name": "Class 7b", "external_id": "class-7b", "access": "members", "join_policy": "invite"});
    let club = flockline_testing::Group::community(
        &service.post_json("/2/communities", new.clone()).await.success(),
    );
    assert_eq!(service.post_json("/2/communities", new.clone()).await.success()["data"]["id"], club.id);
    assert_eq!(service.get("/2/communities?external_id=class-7b").await.success()["data"]["id"], club.id);
    let public = json!({"name": "Class 7b", "external_id": "class-7b"});
    service.post_json("/2/communities", public).await.assert_problem(409, "`access`");
    ada.post_json("/2/communities", new).await.assert_problem(403, "service");

    let set = async |members| {
        service.send_json(Method::PUT, &club.path("/members"), json!({"members": members})).await
    };
    let outcomes =
        set(json!([{"subject": "ada", "role": "admin"}, {"subject": "nobody"}, {"user_id": ben.id}]))
            .await
            .success();
    assert_eq!(outcomes["data"][2], json!({"user_id": ben.id, "role": "member"}));
    assert!(outcomes["data"][1]["error"].as_str().unwrap().contains("nobody"));
    // The successor is put in place first, whatever the order.
    set(json!([{"subject": "ada", "role": "outsider"}, {"subject": "cy", "role": "admin"}])).await.success();

    let members = ben.get(&club.path("/members")).await.success();
    let role_of = |id: &str| {
        members["data"].as_array().unwrap().iter().find(|it| it["id"] == id).map(|it| it["role"].clone())
    };
    assert_eq!(
        [&ada.id, &ben.id, &cy.id].map(|id| role_of(id)),
        [None, Some("member".into()), Some("admin".into())]
    );
    assert!(
        ben.get(&club.path("?community.fields=external_id")).await.success()["data"]["external_id"].is_null()
    );
    cy.send_json(Method::PUT, &club.path("/members"), json!({"members": []}))
        .await
        .assert_problem(403, "service");
    set(json!(vec![json!({"subject": "ada"}); 101])).await.assert_problem(400, "the most is 100");
}
