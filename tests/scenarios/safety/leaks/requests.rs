//! Makes requests for every operation of the OpenAPI document. A parameter that it does not know fails the test.

use flockline_testing::{Client, Response};
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::world::{MARKER, RANKING};

/// What requests can name.
pub struct Names {
    pub tweets: Vec<String>,
    pub accounts: Vec<String>,
    pub own: String,
    pub list: String,
    pub community: String,
    pub sync_token: String,
    pub upload: String,
}

pub struct Operation<'a> {
    pub method: &'a str,
    pub path: &'a str,
    declared: &'a Value,
    document: &'a Value,
}

pub fn operations(document: &Value) -> Vec<Operation<'_>> {
    let paths = document["paths"].as_object().unwrap().iter();
    let all = paths.flat_map(|(path, methods)| {
        let methods = methods.as_object().unwrap().iter();
        methods.map(move |(method, declared)| Operation { method, path, declared, document })
    });
    // What undoes the most comes last.
    all.sorted_by_key(|it| (it.method != "get", it.method == "delete", std::cmp::Reverse(it.path.len())))
        .collect()
}

impl<'a> Operation<'a> {
    pub fn name(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    /// Whether it reads tweets, or what is about them.
    pub fn reads_tweets(&self) -> bool {
        let answer =
            self.resolve(&self.declared["responses"]["200"]["content"]["application/json"]["schema"]);
        let data = answer["properties"]["data"].to_string();
        self.method == "get"
            && ["Tweet", "RankedTweet", "Discovery", "Notification", "NotificationGroup"]
                .iter()
                .any(|it| data.contains(&format!("/{it}\"")))
    }

    /// Whether it sums up public tweets, the same for everyone.
    pub fn sums_up(&self) -> bool {
        self.declared["tags"][0] == "trends"
    }

    /// With every field and expansion, for everything that can be named.
    pub async fn answers(&self, client: &Client, names: &Names) -> Vec<Response> {
        let parameters =
            self.declared["parameters"].as_array().into_iter().flatten().map(|it| self.resolve(it));
        let parameters = parameters.filter(|it| it["in"] != "header").collect_vec();
        let choices =
            parameters.iter().map(|parameter| self.values(parameter, names)).multi_cartesian_product();
        let bodies = match &self.declared["requestBody"]["content"]["application/json"]["schema"] {
            Value::Null => vec![Value::Null],
            schema => self.bodies(schema, "", names),
        };
        let mut answers = Vec::new();
        for (values, body) in choices.cartesian_product(&bodies) {
            let (mut path, mut query) = (self.path.to_owned(), Vec::new());
            for (parameter, value) in parameters.iter().zip(values) {
                match (parameter["name"].as_str().unwrap(), value) {
                    (name, Some(value)) if parameter["in"] == "path" => {
                        path = path.replace(&format!("{{{name}}}"), &value)
                    }
                    (name, value) => query.extend(value.map(|value| (name, value))),
                }
            }
            let request = client.request(self.method.to_uppercase().parse().unwrap(), &path).query(&query);
            let response = if body.is_null() { request } else { request.json(body) }.send().await.unwrap();
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            answers.push(Response { status, headers, json: response.text().await.unwrap().into() });
        }
        answers
    }

    fn values(&self, parameter: &Value, names: &Names) -> Vec<Option<String>> {
        let each = |values: &[&str]| values.iter().map(|value| Some((*value).to_owned())).collect();
        let all = |values: &[String]| values.iter().cloned().map(Some).collect();
        let (schema, is_about_tweets) = (&parameter["schema"], self.path.starts_with("/2/tweets"));
        let listed = |choices: &Value| {
            choices.as_array().unwrap().iter().filter_map(Value::as_str).map(String::from).collect_vec()
        };
        match parameter["name"].as_str().unwrap() {
            // These can only narrow an answer.
            "exclude" | "categories" | "since_id" | "until_id" | "start_time" | "end_time" => vec![None],
            "pagination_token" | "next_token" | "note" | "lang" | "max_trends" | "granularity" => vec![None],
            "ranking" => each(&["default", RANKING]),
            "query" if self.sums_up() => each(&[MARKER]),
            "id" | "media_id" if self.path.starts_with("/2/media") => each(&[&names.upload]),
            "id" if is_about_tweets => all(&names.tweets),
            "id" if self.path.starts_with("/2/reports") => each(&["1"]),
            "id" if self.path.starts_with("/2/communities") => each(&[&names.community]),
            "id" if self.path.starts_with("/2/lists") => each(&[&names.list]),
            "list_id" => each(&[&names.list]),
            "tag" => each(&["walrus"]),
            "id" if self.method == "get" => {
                all(&[&names.accounts[..], std::slice::from_ref(&names.own)].concat())
            }
            "id" => each(&[&names.own]),
            "tweet_id" => all(&names.tweets),
            "target" | "user_id" => all(&names.accounts),
            "ids" => each(&[&if is_about_tweets { &names.tweets } else { &names.accounts }.join(",")]),
            "username" | "usernames" | "subject" => each(&["ada"]),
            "external_id" => each(&["run-7"]),
            "query" if is_about_tweets => {
                let [list, community] =
                    [format!("list:{}", names.list), format!("community:{}", names.community)];
                each(&["walrus", "from:ada", "from:friend", "from:host", &list, &community])
            }
            "query" => each(&["ada"]),
            "sync_token" => vec![None, Some(names.sync_token.clone())],
            "max_results" => each(&[&schema["maximum"].to_string()]),
            "word_id" | "device_id" | "secret" | "name" | "trend_name" => each(&["1"]),
            _ if schema["type"] == "boolean" => each(&["true"]),
            _ if schema["enum"].is_array() => all(&listed(&schema["enum"])),
            _ if schema["items"]["enum"].is_array() => each(&[&listed(&schema["items"]["enum"]).join(",")]),
            name => panic!("say what to send for `{name}` in {}", self.name()),
        }
    }

    /// One with what is required, and one more for each thing that a property can name.
    fn bodies(&self, schema: &Value, name: &str, names: &Names) -> Vec<Value> {
        let schema = self.resolve(schema["oneOf"].get(0).unwrap_or(schema));
        let Some(properties) = schema["properties"].as_object() else {
            return self.leaves(schema, name, names);
        };
        let values =
            properties.iter().map(|(name, schema)| (name, self.bodies(schema, name, names))).collect_vec();
        let is_needed = |name: &str| {
            name == "text" || schema["required"].as_array().is_some_and(|it| it.contains(&name.into()))
        };
        let least: Map<_, _> = values
            .iter()
            .filter(|(name, _)| is_needed(name))
            .map(|(name, all)| ((*name).clone(), all[0].clone()))
            .collect();
        let with = |name: &String, value: &Value| {
            least.clone().into_iter().chain([(name.clone(), value.clone())]).collect()
        };
        let varied = values.iter().flat_map(|(name, all)| all.iter().map(|value| with(name, value)));
        varied.chain([Value::from(least.clone())]).unique_by(Value::to_string).collect()
    }

    fn leaves(&self, schema: &Value, name: &str, names: &Names) -> Vec<Value> {
        let all = |ids: &[String]| ids.iter().map(|id| json!(id)).collect();
        let is_id = schema["pattern"].as_str().is_some_and(|pattern| pattern.starts_with("^[0-9]{"));
        let is = |kind: &str| schema["type"].to_string().contains(kind);
        vec![match name {
            "id" | "profile_image_media_id" => json!(names.upload),
            "media_ids" => json!([names.upload]),
            _ if is_id && (name.contains("user") || name.contains("actor")) => return all(&names.accounts),
            "list_id" => json!(names.list),
            "community_id" => json!(names.community),
            _ if is_id => return all(&names.tweets),
            "category" => json!("spam"),
            "status" => json!("open"),
            "platform" => json!("apns"),
            "address" => json!("outsider@example.com"),
            _ if is("boolean") => json!(false),
            _ if is("integer") => json!(1),
            _ if is("array") => json!([]),
            _ if is("object") => json!({}),
            _ => json!("0a1b2c"),
        }]
    }

    fn resolve<'v>(&self, schema: &'v Value) -> &'v Value
    where
        'a: 'v,
    {
        schema["$ref"].as_str().and_then(|place| self.document.pointer(&place[1..])).unwrap_or(schema)
    }
}
