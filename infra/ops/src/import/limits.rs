//! The limits that `--dry-run` and `--mend` go by.

use std::collections::BTreeMap;

use anyhow::Context;
use flockline_model::{Settings, Variables};
use flockline_template::Template;
use serde::Deserialize;

use crate::client::{Client, Request};
use crate::deployed::Deployed;
use crate::site::Target;

/// The stack's own where it tells them, and else the template's defaults.
pub async fn of(target: &Target, max_tweet_length: Option<usize>) -> anyhow::Result<Settings> {
    #[derive(Deserialize)]
    struct Info {
        variables: BTreeMap<String, String>,
    }

    let template = Template::load(&BTreeMap::new())?;
    let mut variables = template
        .functions
        .get("PostFunction")
        .context("the template has no PostFunction")?
        .variables()
        .clone();
    variables.extend(match &target.stack {
        Some(name) => Deployed::find(name).await?.variables,
        None => {
            let info =
                Client::with_token(target.url()?, None)?.send_once(&Request::get(&["local", "info"])).await;
            info.and_then(|info| info.json::<Info>()).map(|info| info.variables).unwrap_or_default()
        }
    });
    let settings = Settings::read(Variables(&variables))?;
    Ok(Settings { max_tweet_length: max_tweet_length.unwrap_or(settings.max_tweet_length), ..settings })
}
