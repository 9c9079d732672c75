//! Those who call the API.

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, RequestBuilder};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Sends requests to one server, each with the same headers.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    url: String,
    headers: HeaderMap,
}

impl Client {
    pub fn new(url: &str) -> Self {
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { http, url: url.to_owned(), headers: HeaderMap::new() }
    }

    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        let value = HeaderValue::from_bytes(value.as_bytes()).unwrap();
        client.headers.insert(name.parse::<HeaderName>().unwrap(), value);
        client
    }

    pub async fn get(&self, path: &str) -> Response {
        Response::to(self.request(Method::GET, path)).await
    }

    pub async fn post_json(&self, path: &str, body: Value) -> Response {
        self.send_json(Method::POST, path, body).await
    }

    pub async fn delete(&self, path: &str) -> Response {
        Response::to(self.request(Method::DELETE, path)).await
    }

    /// For anything else. Send it with [`Response::to`].
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url)).headers(self.headers.clone())
    }

    pub async fn send_json(&self, method: Method, path: &str, body: Value) -> Response {
        Response::to(self.request(method, path).json(&body)).await
    }

    /// Everything that a listing gives, page after page.
    pub async fn list<T: DeserializeOwned>(&self, path: &str, query: &[(&str, &str)]) -> Vec<T> {
        let mut items = Vec::new();
        let mut token = None;
        loop {
            let request = self.request(Method::GET, path).query(query).query(&[("pagination_token", token)]);
            let page = Response::to(request).await.success();
            items.extend(Option::<Vec<T>>::deserialize(&page["data"]).unwrap().into_iter().flatten());
            token = page["meta"]["next_token"].as_str().map(str::to_owned);
            if token.is_none() {
                return items;
            }
        }
    }
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub json: Value,
}

impl Response {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = response.text().await.unwrap();
        let json = serde_json::from_str(&text).unwrap_or_else(|_| panic!("{status} is not JSON: {text:?}"));
        Self { status, headers, json }
    }

    /// The body of a 2xx answer.
    #[track_caller]
    pub fn success(self) -> Value {
        assert!((200..300).contains(&self.status), "{} {}", self.status, self.json);
        self.json
    }

    /// Asserts a problem object with this status that mentions `cause`.
    #[track_caller]
    pub fn assert_problem(&self, status: u16, cause: &str) {
        let json = &self.json;
        assert_eq!(self.status, status, "{json}");
        assert!(["title", "detail", "type"].iter().all(|key| json[key].is_string()), "not a problem: {json}");
        assert!(json.to_string().contains(cause), "{cause:?} is not mentioned in {json}");
    }
}
