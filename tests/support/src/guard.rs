//! Stands in for IAM, which the embedded emulators lack.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use flockline_local::{Call, Interceptor};
use flockline_template::{Role, Template};
use parking_lot::Mutex;
use serde_json::Value;

/// Fails its test, when it is dropped, if a function made a call that its role does not allow. The call itself goes
/// through: a refusal could be swallowed by a retry, and would hide the calls after it.
#[derive(Default)]
pub struct Guard {
    forbidden: Arc<Mutex<BTreeSet<String>>>,
}

/// By the function's name.
pub type Roles = BTreeMap<String, Role>;

pub fn roles(template: &Template) -> Roles {
    let mut by_id = template.of_type::<Role>("AWS::IAM::Role").unwrap();
    let functions = template.functions.values();
    // Each role is removed, so one that two functions share fails here.
    functions.map(|it| (it.name().to_owned(), by_id.remove(&it.role).unwrap())).collect()
}

impl Guard {
    pub fn before(&self, next: Option<Interceptor>, roles: Roles) -> Interceptor {
        let forbidden = Arc::clone(&self.forbidden);
        Interceptor::before(next, move |call| {
            let function = call.function();
            for (action, resource) in needs(call) {
                if !roles[function].allows(&action, &resource) {
                    forbidden.lock().insert(format!("{function} may not {action} on {resource}"));
                }
            }
        })
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        let forbidden = self.forbidden.lock();
        assert!(forbidden.is_empty() || std::thread::panicking(), "by template.yaml, {forbidden:#?}");
    }
}

const REGION_AND_ACCOUNT: &str = "us-east-1:000000000000";

/// Each action and resource that IAM would check. A table or queue goes by its logical id.
fn needs(call: &Call) -> Vec<(String, String)> {
    let json = || serde_json::from_slice::<Value>(call.body()).unwrap();
    let (action, resource) = match call.service() {
        "dynamodb" => return table_needs(call.operation(), &json()),
        "sqs" => {
            let queue = text(&json()["QueueUrl"]).rsplit('/').next().unwrap().to_owned();
            (format!("sqs:{}", call.operation().trim_end_matches("Batch")), queue)
        }
        "sns" => {
            let form: HashMap<_, _> = form_urlencoded::parse(call.body()).collect();
            let arn = form.iter().find_map(|(field, value)| field.ends_with("Arn").then_some(value.as_ref()));
            // SNS hands a text on to End User Messaging, with the caller's own permissions.
            let Some(arn) = arn else {
                let actions = ["sns:Publish", "sms-voice:SendTextMessage"];
                return actions.map(|action| (action.into(), "a phone number".into())).into();
            };
            (format!("sns:{}", form["Action"]), arn.to_owned())
        }
        "ses" if call.url().ends_with("/outbound-emails") => {
            ("ses:SendEmail".into(), format!("arn:aws:ses:{REGION_AND_ACCOUNT}:identity/sender"))
        }
        "execute-api" if call.url().contains("/@connections/") => {
            let arn = format!("arn:aws:execute-api:{REGION_AND_ACCOUNT}:SocketApi/live/POST/@connections/id");
            ("execute-api:ManageConnections".into(), arn)
        }
        "s3" => {
            let action = match call.method() {
                "GET" => "s3:GetObject",
                "PUT" => "s3:PutObject",
                _ => "s3:DeleteObject",
            };
            (action.into(), format!("MediaBucket/{}", call.url().split_once("/uploads/").unwrap().1))
        }
        service => (format!("make an unknown call to {service}"), call.url().to_owned()),
    };
    vec![(action, resource)]
}

fn table_needs(operation: &str, request: &Value) -> Vec<(String, String)> {
    let need = |table: &str| (format!("dynamodb:{operation}"), table.to_owned());
    if let Some(parts) = request["TransactItems"].as_array() {
        let parts = parts.iter().flat_map(|part| part.as_object().unwrap());
        return parts.flat_map(|(kind, part)| table_needs(&format!("{kind}Item"), part)).collect();
    }
    if let Some(by_table) = request["RequestItems"].as_object() {
        return by_table.keys().map(|table| need(table)).collect();
    }
    let table = text(&request["TableName"]);
    match request["IndexName"].as_str() {
        Some(index) => vec![need(&format!("{table}/index/{index}"))],
        None => vec![need(table)],
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
