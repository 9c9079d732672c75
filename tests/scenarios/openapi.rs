//! The OpenAPI document, the routers and the template describe one API.

use std::collections::BTreeSet;
use std::{env, fs};

use flockline_testing::{TestApp, template};
use reqwest::Method;
use serde_json::{Value, json};

const KEPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/openapi.json");

/// Each is a method and a path.
fn operations(document: &Value) -> Vec<(String, String)> {
    let paths = document["paths"].as_object().unwrap().iter();
    let methods =
        |item: &Value| item.as_object().unwrap().keys().map(|it| it.to_uppercase()).collect::<Vec<_>>();
    paths.flat_map(|(path, item)| methods(item).into_iter().map(|method| (method, path.clone()))).collect()
}

#[test]
fn the_document_in_docs_is_the_one_that_the_handlers_declare() {
    let declared = flockline::openapi().to_pretty_json().unwrap() + "\n";
    if env::var_os("UPDATE_OPENAPI").is_some() {
        fs::write(KEPT, &declared).unwrap();
    }
    let kept = fs::read_to_string(KEPT).unwrap();
    assert!(kept.lines().eq(declared.lines()), "run `UPDATE_OPENAPI=1 cargo test --workspace openapi`");
}

#[test]
fn the_template_sends_each_declared_route_to_its_function_and_has_no_other() {
    let mut declared = BTreeSet::new();
    for (function, routes) in flockline_local::all_routers() {
        let document = json!(routes.into_openapi());
        for (method, path) in operations(&document) {
            let needs_token = document["paths"][&path][method.to_lowercase()].get("security").is_none();
            declared.insert((method, path, function, needs_token));
        }
    }
    let template = template(&[]);
    let deployed = template.routes.iter().map(|route| {
        let function = template.functions[&route.function].name();
        (route.method.to_string(), route.path.clone(), function, route.needs_token)
    });
    let deployed: BTreeSet<_> = deployed.collect();
    let undeployed: Vec<_> = declared.difference(&deployed).collect();
    let undeclared: Vec<_> = deployed.difference(&declared).collect();
    assert!(undeployed.is_empty(), "template.yaml lacks {undeployed:?}");
    assert!(undeclared.is_empty(), "no function declares {undeclared:?}");
}

#[test]
fn a_tweet_is_one_type_wherever_it_comes() {
    let schemas = &json!(flockline::openapi())["components"]["schemas"];
    let tweet = json!({"$ref": "#/components/schemas/Tweet"});
    assert_eq!(schemas["Answer_Tweet"]["properties"]["data"], tweet);
    assert_eq!(schemas["Answer_Vec_Tweet"]["properties"]["data"]["items"], tweet);
}

#[tokio::test]
async fn every_operation_of_the_served_document_reaches_a_handler() {
    let app = TestApp::start().await;
    let document = app.get("/openapi.json").await.success();
    assert_eq!(document, json!(flockline::openapi()));
    assert!(document["openapi"].as_str().unwrap().starts_with("3.1."));

    let stranger = app.sign_in(json!({"subject": "stranger"})).await;
    for (method, path) in operations(&document) {
        let segments: Vec<_> = path.split('/').map(|it| if it.starts_with('{') { "1" } else { it }).collect();
        let request = stranger.request(method.parse::<Method>().unwrap(), &segments.join("/"));
        let answer = request.send().await.unwrap();
        let (status, body) = (answer.status().as_u16(), answer.text().await.unwrap());
        assert!(status < 500 && status != 405 && !body.contains("such route"), "{method} {path}: {body}");
        assert!(!body.contains("no route"), "{method} {path}: {body}");
    }
}
