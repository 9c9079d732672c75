//! Each of these must end as one order of the two would.

use flockline_testing::{Gate, TestApp, User};
use serde_json::json;

/// What tells each transaction from the others.
const ASKING: &str = "SET #requested";
const WITHDRAWING: &str =
    r##"#followers","TableName":"GraphTable","ConditionExpression":"attribute_exists(#requested)"##;
const APPROVING: &str = "REMOVE #requested";

async fn locked(app: &TestApp) -> [User; 2] {
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.lock(true).await;
    [ada, ben]
}

#[tokio::test]
async fn a_request_that_an_unlocking_overtakes_becomes_a_follow() {
    let (app, gate) = Gate::before("accounts", ASKING).await;
    let [ada, ben] = locked(&app).await;
    let unlock = async {
        ada.lock(false).await;
        app.work_off("EraseQueue").await;
    };
    app.pause().await;
    gate.overtake(ben.follow(&ada), unlock).await;
    assert_eq!((ben.stands_to(&ada).await, ada.follow_requests().await), (json!(["following"]), vec![]));
}

#[tokio::test]
async fn an_approval_that_a_block_or_a_withdrawal_overtakes_lets_no_one_in() {
    for is_blocked in [true, false] {
        let (app, gate) = Gate::before("accounts", APPROVING).await;
        let [ada, ben] = locked(&app).await;
        ben.follow(&ada).await;
        let approve = async { ada.try_approve(&ben).await.assert_problem(404, "has not asked") };
        gate.overtake(approve, async {
            if is_blocked { ada.block(&ben).await } else { ben.unfollow(&ada).await }
        })
        .await;
        app.settle().await;
        assert_eq!((ben.stands_to(&ada).await, ada.ids("/2/users/me/followers").await), (json!([]), vec![]));
    }
}

#[tokio::test]
async fn a_withdrawal_that_an_approval_overtakes_ends_the_follow() {
    let (app, gate) = Gate::before("accounts", WITHDRAWING).await;
    let [ada, ben] = locked(&app).await;
    ben.follow(&ada).await;
    gate.overtake(ben.unfollow(&ada), async { drop(ada.try_approve(&ben).await.success()) }).await;
    assert_eq!((ben.stands_to(&ada).await, ada.ids("/2/users/me/followers").await), (json!([]), vec![]));
}

#[tokio::test]
async fn a_late_acceptance_does_not_take_a_request_that_was_made_under_a_later_lock() {
    let (app, gate) = Gate::before("erase", APPROVING).await;
    let [ada, ben] = locked(&app).await;
    ben.follow(&ada).await;
    let ask_again = async {
        ada.lock(true).await;
        ada.undo("followers", &ben.id).await;
        ben.follow(&ada).await;
    };
    gate.overtake(ada.lock(false), ask_again).await;
    app.settle().await;
    assert_eq!(ben.stands_to(&ada).await, json!(["follow_request_sent"]));
}
