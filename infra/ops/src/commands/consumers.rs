use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use flockline_template::Trigger;
use http::Method;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::client::Request;
use crate::deployed::Deployed;
use crate::site::{Host, Site};

/// The name and logical id of each function that a queue triggers.
fn consumers(site: &Site) -> impl Iterator<Item = (&str, &str)> {
    let functions = site.template.functions.iter();
    let consuming =
        functions.filter(|(_, it)| it.triggers().any(|trigger| matches!(trigger, Trigger::Queue { .. })));
    consuming.map(|(id, function)| (function.name(), id.as_str()))
}

pub async fn set_paused(site: &Site, function: &str, paused: bool) -> Result<()> {
    let unknown = || {
        format!(
            "{function} is not a consumer; those are {}",
            consumers(site).map(|(name, _)| name).join(", ")
        )
    };
    let (_, logical_id) = consumers(site).find(|(name, _)| *name == function).with_context(unknown)?;
    let state = if paused { "paused" } else { "running" };
    match &site.host {
        Host::Local(client) => {
            client
                .send(Request::post(
                    &["local", "consumers"],
                    &json!({ "paused": paused, "function": function }),
                )?)
                .await?;
            println!("{function} is {state}");
        }
        Host::Deployed(stack) => {
            for source in steady_event_sources(stack, logical_id).await? {
                let path = format!("event-source-mappings/{}", source["UUID"].as_str().unwrap_or_default());
                stack.signer.lambda(Method::PUT, &path, Some(&json!({ "Enabled": !paused }))).await?;
            }
            println!("{function} will be {state} within about a minute");
        }
    }
    Ok(())
}

pub async fn paused(site: &Site) -> Result<BTreeSet<String>> {
    let stack = match &site.host {
        Host::Local(client) => {
            let mut state: Value = client.send(Request::get(&["local", "consumers"])).await?.json()?;
            return Ok(serde_json::from_value(state["paused"].take())?);
        }
        Host::Deployed(stack) => stack,
    };
    let mut paused = BTreeSet::new();
    for (name, logical_id) in consumers(site) {
        let is_off = |source: &Value| matches!(source["State"].as_str(), Some("Disabled" | "Disabling"));
        paused.extend(event_sources(stack, logical_id).await?.iter().any(is_off).then(|| name.to_owned()));
    }
    Ok(paused)
}

/// Lambda refuses to update a source that is still changing state.
async fn steady_event_sources(stack: &Deployed, logical_id: &str) -> Result<Vec<Value>> {
    let is_steady = |source: &Value| matches!(source["State"].as_str(), Some("Enabled" | "Disabled"));
    for _ in 0..60 {
        let sources = event_sources(stack, logical_id).await?;
        if sources.iter().all(is_steady) {
            return Ok(sources);
        }
        tokio::time::sleep(Duration::from_secs(3)).await;
    }
    bail!("its event sources have been changing state for three minutes")
}

/// A function has a source or two, so one page holds them all.
async fn event_sources(stack: &Deployed, logical_id: &str) -> Result<Vec<Value>> {
    let path = format!("event-source-mappings?FunctionName={}", stack.function(logical_id).await?);
    Ok(serde_json::from_value(
        stack.signer.lambda(Method::GET, &path, None).await?["EventSourceMappings"].take(),
    )?)
}
