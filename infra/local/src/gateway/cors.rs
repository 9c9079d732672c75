//! The HTTP API's `CorsConfiguration`, so that an app's pages can call the local stack as they would the real one.

use std::time::Duration;

use anyhow::{Context, Result};
use flockline_template::Template;
use itertools::Itertools;
use serde::Deserialize;
use tower_http::cors::{AllowOrigin, CorsLayer};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Api {
    cors_configuration: Option<Cors>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Cors {
    allow_origins: Vec<String>,
    allow_methods: Vec<String>,
    allow_headers: Vec<String>,
    expose_headers: Vec<String>,
    max_age: u64,
}

pub fn layer(template: &Template) -> Result<CorsLayer> {
    let mut apis = template.of_type::<Api>("AWS::ApiGatewayV2::Api")?.into_values();
    let cors = apis.find_map(|api| api.cors_configuration).context("no API has a CorsConfiguration")?;
    let origins = match cors.allow_origins.iter().any(|origin| origin == "*") {
        true => AllowOrigin::any(),
        false => AllowOrigin::list(parsed(&cors.allow_origins).context("AllowedOrigins is not valid")?),
    };
    Ok(CorsLayer::new()
        .allow_origin(origins)
        .allow_methods(parsed(&cors.allow_methods)?)
        .allow_headers(parsed(&cors.allow_headers)?)
        .expose_headers(parsed(&cors.expose_headers)?)
        .max_age(Duration::from_secs(cors.max_age)))
}

fn parsed<T: std::str::FromStr>(texts: &[String]) -> Result<Vec<T>, T::Err> {
    texts.iter().map(|text| text.parse()).try_collect()
}
