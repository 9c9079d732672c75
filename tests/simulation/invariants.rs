//! What must hold of every write to a timeline's items, whether or not a reader would notice.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flockline_model::timeline::Body;
use serde_json::Value;

const MOST_ENTRIES: usize = 800;

/// The items are in DynamoDB's JSON.
pub fn check(old: Option<&Value>, new: &Value) -> Result<()> {
    let (entries, rising): (_, &[_]) = match new["sk"]["S"].as_str() {
        Some("head") => (new["e"]["L"].as_array().context("a head has no list")?.len(), &["base"]),
        Some("body") => {
            let packed = BASE64_STANDARD.decode(new["e"]["B"].as_str().context("a body has no entries")?)?;
            (Body::unpack_entries(&packed, number(new, "upto")?)?.len(), &["upto", "floor"])
        }
        _ => return Ok(()),
    };
    ensure!(entries <= MOST_ENTRIES, "an item of timeline {} holds {entries} entries", new["pk"]);
    if let Some(old) = old.filter(|old| old["epoch"] == new["epoch"]) {
        for name in rising {
            let (before, after) = (number(old, name)?, number(new, name)?);
            ensure!(
                before <= after,
                "timeline {} went back: its {name} fell from {before} to {after}",
                new["pk"]
            );
        }
    }
    Ok(())
}

fn number(item: &Value, name: &str) -> Result<u64> {
    let digits = item[name]["N"].as_str().or(item[name]["S"].as_str());
    Ok(digits.with_context(|| format!("an item has no {name}"))?.parse()?)
}
