//! Runs twitter-text's v3 conformance cases, from a folder with its `extract.yml` and `validate.yml`:
//!
//! ```text
//! cargo run -p flockline-text --example conformance -- DIR
//! ```

use std::collections::HashMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use flockline_model::EntityKind;
use flockline_text::{entities, validate, weighted_length};
use serde::Deserialize;
use serde::de::DeserializeOwned;

const MAX_LENGTH: usize = 280;
const LENGTH_SECTIONS: [&str; 2] =
    ["WeightedTweetsWithDiscountedEmojiCounterTest", "UnicodeDirectionalMarkerCounterTest"];
const ENTITY_SECTIONS: [(EntityKind, &[&str]); 4] = [
    (EntityKind::Mention, &["mentions", "mentions_with_indices"]),
    (EntityKind::Hashtag, &["hashtags", "hashtags_from_astral", "hashtags_with_indices"]),
    (EntityKind::Cashtag, &["cashtags", "cashtags_with_indices"]),
    (
        EntityKind::Url,
        &["urls", "urls_with_indices", "urls_with_directional_markers", "tco_urls_with_params"],
    ),
];

#[derive(Deserialize)]
struct Suite {
    tests: HashMap<String, serde_norway::Value>,
}

#[derive(Deserialize)]
struct Case<Expected> {
    description: String,
    text: String,
    expected: Expected,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Length {
    weighted_length: usize,
    valid: bool,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(untagged)]
enum Extracted {
    Value(String),
    Located {
        #[serde(alias = "screen_name", alias = "hashtag", alias = "cashtag", alias = "url")]
        value: String,
        indices: [usize; 2],
    },
}

fn main() -> Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).context("usage: conformance DIR")?);
    let mut outcomes = Vec::new();

    let suite = Suite::read(&folder.join("validate.yml"))?;
    for section in LENGTH_SECTIONS {
        outcomes.extend(suite.run(section, |case: &Case<Length>| Length {
            weighted_length: weighted_length(&case.text),
            valid: validate(&case.text, MAX_LENGTH).is_ok(),
        })?);
    }
    let suite = Suite::read(&folder.join("extract.yml"))?;
    for (kind, sections) in ENTITY_SECTIONS {
        for section in sections {
            outcomes.extend(suite.run(section, |case| extract(kind, case))?);
        }
    }

    let failed = outcomes.iter().filter(|&&passed| !passed).count();
    println!("{} of {} cases pass", outcomes.len() - failed, outcomes.len());
    ensure!(failed == 0, "{failed} cases failed");
    Ok(())
}

impl Suite {
    fn read(path: &Path) -> Result<Self> {
        let yaml = fs::read_to_string(path).with_context(|| format!("reading {}", path.display()))?;
        serde_norway::from_str(&yaml).with_context(|| format!("parsing {}", path.display()))
    }

    /// Whether each case of a section passes.
    fn run<T>(&self, section: &str, answer: impl Fn(&Case<T>) -> T) -> Result<Vec<bool>>
    where
        T: Debug + PartialEq + DeserializeOwned,
    {
        let cases = self.tests.get(section).with_context(|| format!("no section {section}"))?;
        let cases: Vec<Case<T>> = serde_norway::from_value(cases.clone())?;
        let passes = |case: &Case<T>| {
            let actual = answer(case);
            if actual != case.expected {
                eprintln!("FAILED {}: expected {:?}, got {actual:?}", case.description, case.expected);
            }
            actual == case.expected
        };
        let outcomes: Vec<bool> = cases.iter().map(passes).collect();
        println!("{section}: {} of {}", outcomes.iter().filter(|&&passed| passed).count(), cases.len());
        Ok(outcomes)
    }
}

/// The entities of one kind, in the form that the case expects.
fn extract(kind: EntityKind, case: &Case<Vec<Extracted>>) -> Vec<Extracted> {
    let with_indices = matches!(case.expected.first(), Some(Extracted::Located { .. }));
    let found = entities(&case.text).into_iter().filter(|entity| entity.kind == kind);
    found
        .map(|entity| match entity.value(&case.text) {
            value if with_indices => Extracted::Located { value, indices: [entity.start, entity.end] },
            value => Extracted::Value(value),
        })
        .collect()
}
