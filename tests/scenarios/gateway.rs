//! What the local gateway answers before any function is invoked.

use flockline_testing::{Response, TestApp};
use reqwest::Method;
use serde_json::json;

#[tokio::test]
async fn only_this_servers_tokens_get_in() {
    let (app, other) = (TestApp::start().await, TestApp::start().await);
    let foreign = format!("Bearer {}", other.token(json!({"subject": "ada"})).await);

    app.get("/2/users/me").await.assert_problem(401, "Bearer");
    for header in ["Bearer", "Bearer nonsense", "Basic YWRhOmFkYQ==", &foreign] {
        app.with_header("authorization", header).get("/2/users/me").await.assert_problem(401, "token");
    }
    assert_eq!(app.usage("accounts").await.invocations, 0);
}

#[tokio::test]
async fn what_matches_no_route_gets_a_problem_object() {
    let app = TestApp::start().await;
    app.get("/2/nothing").await.assert_problem(404, "/2/nothing");
    app.get("/local/nothing").await.assert_problem(404, "/local/nothing");
    app.get("/local/settle").await.assert_problem(405, "GET");

    let refused = app.delete("/2/tweets").await;
    refused.assert_problem(405, "DELETE");
    assert_eq!(refused.headers["allow"], "GET, POST");
    assert_eq!(refused.json["message"], "Method Not Allowed");
}

#[tokio::test]
async fn a_request_too_large_for_aws_is_too_large_here() {
    let app = TestApp::start().await;
    let huge = app.request(Method::POST, "/2/tweets").body(vec![b' '; (6 << 20) + 1]);
    Response::to(huge).await.assert_problem(413, "too large");
    app.get(&format!("/2/tweets?ids={}", "1".repeat(11_000))).await.assert_problem(414, "10240");
}

#[tokio::test]
async fn another_web_origin_cannot_use_the_local_routes() {
    let app = TestApp::start().await;
    let ada = json!({"subject": "ada"});
    for (header, value) in [
        ("origin", "https://elsewhere.example"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
        ("host", "rebound.example"),
        ("host", "localhost.rebound.example"),
    ] {
        let page = app.with_header(header, value);
        page.post_json("/local/token", ada.clone()).await.assert_problem(403, "/local/");
        page.get("/local/info").await.assert_problem(403, "/local/");
    }
    app.with_header("origin", app.stack.url()).post_json("/local/token", ada.clone()).await.success();
    app.with_header("host", "localhost:8080").post_json("/local/token", ada).await.success();
}

#[tokio::test]
async fn a_bad_body_for_a_local_route_is_told_what_is_wrong() {
    let app = TestApp::start().await;
    for (path, body, cause) in [
        ("/local/token", json!({}), "subject"),
        ("/local/token", json!({"subject": ""}), "subject"),
        ("/local/token", json!({"subject": "ada", "admin": true}), "admin"),
        ("/local/consumers", json!({"paused": "yes"}), "paused"),
        ("/local/clock", json!({"advance_seconds": -1}), "advance_seconds"),
        ("/local/clock", json!({"advance_seconds": u32::MAX}), "advance_seconds"),
    ] {
        app.post_json(path, body).await.assert_problem(400, cause);
    }
    Response::to(app.request(Method::POST, "/local/token").body("{")).await.assert_problem(400, "JSON");
}

#[tokio::test]
async fn only_the_allowed_origins_may_call_the_api_and_none_may_read_the_local_routes() {
    let app = TestApp::with(&[("AllowedOrigins", "https://app.example")]).await;
    let allowed = async |origin, path| {
        let request = app.request(Method::OPTIONS, path).header("origin", origin);
        let answer = request.header("access-control-request-method", "POST").send().await.unwrap();
        answer.headers().get("access-control-allow-origin").cloned()
    };
    assert_eq!(allowed("https://app.example", "/2/tweets").await.unwrap(), "https://app.example");
    assert_eq!(allowed("https://elsewhere.example", "/2/tweets").await, None);
    assert_eq!(allowed("https://app.example", "/local/token").await, None);
}

#[tokio::test]
async fn the_web_page_comes_under_a_policy_that_admits_only_its_own_code() {
    let app = TestApp::start().await;
    for (path, content_type) in [("/", "text/html"), ("/js/main.js", "text/javascript")] {
        let answer = app.request(Method::GET, path).send().await.unwrap();
        let header = |name| answer.headers()[name].to_str().unwrap();
        assert!(header("content-type").starts_with(content_type));
        assert!(header("content-security-policy").starts_with("default-src 'none'; script-src 'self';"));
    }
    app.get("/js/..%2f..%2f..%2fCargo.toml").await.assert_problem(404, "no route");
    app.delete("/").await.assert_problem(405, "DELETE");
}

#[tokio::test]
async fn queue_depths_count_what_waits() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    app.pause().await;
    ada.post_many(2).await;
    let queues = &app.get("/local/queues").await.success()["queues"];
    assert_eq!((&queues["FanoutQueue"], &queues["PushQueue"]), (&json!(2), &json!(0)));
}
