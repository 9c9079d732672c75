//! Parameters: their defaults, and the constraints that CloudFormation would check.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Parameter {
    #[serde(rename = "Type")]
    kind: Kind,
    default: Value,
    min_value: Option<i64>,
    max_value: Option<i64>,
    allowed_values: Option<Vec<String>>,
    allowed_pattern: Option<String>,
    constraint_description: Option<String>,
}

#[derive(Deserialize, PartialEq)]
enum Kind {
    Number,
    String,
}

/// A value for every declared parameter: the given one if it is allowed, or else the default.
pub fn resolve(
    declared: &BTreeMap<String, Parameter>,
    given: &BTreeMap<String, String>,
) -> Result<BTreeMap<String, String>> {
    for (name, value) in given {
        let Some(parameter) = declared.get(name) else {
            bail!("the template has no parameter {name}; it has {}", declared.keys().join(", "));
        };
        parameter.check(value).with_context(|| format!("parameter {name} cannot be {value:?}"))?;
    }
    let defaults = declared.iter().map(|(name, parameter)| (name.clone(), parameter.default()));
    Ok(defaults.chain(given.clone()).collect())
}

impl Parameter {
    fn default(&self) -> String {
        self.default.as_str().map_or_else(|| self.default.to_string(), str::to_owned)
    }

    fn check(&self, value: &str) -> Result<()> {
        if self.kind == Kind::Number {
            let number: i64 = value.parse().ok().context("it must be a whole number")?;
            if let Some(min) = self.min_value {
                ensure!(number >= min, "it must be at least {min}");
            }
            if let Some(max) = self.max_value {
                ensure!(number <= max, "it must be at most {max}");
            }
        }
        if let Some(allowed) = &self.allowed_values {
            ensure!(allowed.iter().contains(&value.to_owned()), "it must be one of {}", allowed.join(", "));
        }
        if let Some(pattern) = &self.allowed_pattern
            && !Regex::new(&format!("^(?:{pattern})$"))?.is_match(value)
        {
            match &self.constraint_description {
                Some(description) => bail!("it {description}"),
                None => bail!("it must match {pattern}"),
            }
        }
        Ok(())
    }
}
