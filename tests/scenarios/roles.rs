//! Every scenario checks that the roles allow enough. These check the check, and that they allow little.

use flockline::template::Trigger;
use flockline::{Options, Stack};
use flockline_testing::{Guard, Roles, Server, roles, template};
use serde_json::{Value, json};

const DURABLE: [&str; 6] = ["Tweets", "Feeds", "Accounts", "Graph", "Likes", "Inbox"];

async fn post_a_tweet_under(roles: Roles) {
    let guard = Guard::default();
    let options = Options { interceptor: Some(guard.before(None, roles)), ..Options::default() };
    let stack = Stack::start(options).await.unwrap();
    let ada = Server::at(stack.url()).account("ada").await;
    ada.post_json("/2/tweets", json!({"text": "Hello"})).await.success();
}

#[tokio::test]
#[should_panic(expected = "post may not dynamodb:PutItem on TweetsTable")]
async fn a_call_that_the_role_does_not_list_fails_the_test() {
    let mut given = roles(&template(&[]));
    given.insert("post".into(), roles(&template(&[])).remove("search").unwrap());
    post_a_tweet_under(given).await;
}

#[test]
fn a_function_receives_from_its_own_queues_and_no_others() {
    let template = template(&[]);
    let roles = roles(&template);
    for function in template.functions.values() {
        for queue in template.queues.keys() {
            let is_own =
                function.triggers().any(|it| matches!(it, Trigger::Queue { queue: own, .. } if own == queue));
            for action in ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"] {
                assert_eq!(
                    roles[function.name()].allows(action, queue),
                    is_own,
                    "{} {queue}",
                    function.name()
                );
            }
        }
    }
}

#[test]
fn the_sweep_may_send_whatever_an_outbox_row_holds() {
    let template = template(&[]);
    let sweep = &roles(&template)["sweep"];
    for (id, _) in template.queues.iter().filter(|(_, queue)| queue.redrive_policy.is_some()) {
        assert!(sweep.allows("sqs:SendMessage", id), "{id}");
    }
}

#[test]
fn no_role_scans_or_reaches_outside_the_stack_by_default() {
    for (function, role) in roles(&template(&[])) {
        for (action, resource) in [
            ("dynamodb:Scan", "TweetsTable"),
            ("dynamodb:GetItem", "AnotherTable"),
            ("sqs:SendMessage", "AnotherQueue"),
            ("logs:PutLogEvents", "AnotherGroup"),
            ("sns:Publish", "a phone number"),
        ] {
            assert!(!role.allows(action, resource), "{function} may {action} on {resource}");
        }
    }
}

#[test]
fn a_secret_typed_at_the_guided_prompt_locks_no_one_out() {
    let demanded = |front| {
        let template = template(&[("OriginSecret", "typed"), ("CloudFront", front)]);
        template.functions["PostFunction"].variables()["ORIGIN_SECRET"].clone()
    };
    assert_eq!(["off", "on", "own"].map(demanded), ["", "typed", "typed"]);
}

#[test]
fn restored_tables_replace_the_backed_up_ones_in_variables_and_roles() {
    let (usual, restored) = (template(&[]), template(&[("RestoredTables", "june-")]));
    let tables = usual.of_type::<Value>("AWS::DynamoDB::Table").unwrap();
    let is_backed_up = |table: &&Value| table["PointInTimeRecoverySpecification"].is_object();
    assert_eq!(tables.values().filter(is_backed_up).count(), DURABLE.len());

    let (usual_roles, restored_roles) = (roles(&usual), roles(&restored));
    for table in DURABLE {
        let own = format!("{table}Table");
        let copy = format!("arn:aws:dynamodb:us-east-1:000000000000:table/june-{table}");
        assert!(is_backed_up(&&tables[&own]), "{table}");
        for function in restored.functions.values() {
            assert_eq!(
                function.variables()[&format!("{}_TABLE", table.to_uppercase())],
                format!("june-{table}")
            );
            let (before, after) = (&usual_roles[function.name()], &restored_roles[function.name()]);
            assert_eq!(after.allows("dynamodb:PutItem", &copy), before.allows("dynamodb:PutItem", &own));
            assert!(!after.allows("dynamodb:PutItem", &own));
        }
    }
}
