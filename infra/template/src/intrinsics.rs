//! CloudFormation's intrinsic functions, in their short form (`!Ref`). One that is not here is an error.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use serde_json::{Map, Value};
use serde_norway::{Mapping, Value as Yaml};

use crate::{ACCOUNT, REGION};

const MERGE_KEY: &str = "<<";
/// It becomes null, and is then left out of its list or mapping.
const NO_VALUE: &str = "AWS::NoValue";

const PSEUDO_PARAMETERS: [(&str, &str); 5] = [
    ("AWS::AccountId", ACCOUNT),
    ("AWS::Partition", "aws"),
    ("AWS::Region", REGION),
    ("AWS::StackName", "flockline"),
    ("AWS::URLSuffix", "invalid"),
];

/// What the names in a template stand for.
pub struct Scope<'a> {
    values: BTreeMap<String, String>,
    conditions: &'a BTreeMap<String, Yaml>,
}

impl<'a> Scope<'a> {
    pub fn new(
        mut values: BTreeMap<String, String>,
        resources: impl Iterator<Item = &'a String>,
        conditions: &'a BTreeMap<String, Yaml>,
    ) -> Self {
        values.extend(PSEUDO_PARAMETERS.map(|(name, value)| (name.to_owned(), value.to_owned())));
        values.extend(resources.map(|id| (id.clone(), id.clone())));
        Self { values, conditions }
    }

    pub fn holds(&self, condition: &str) -> Result<bool> {
        self.is_true(self.conditions.get(condition).with_context(|| format!("no condition {condition}"))?)
    }

    pub fn evaluate(&self, yaml: &Yaml) -> Result<Value> {
        match yaml {
            Yaml::Tagged(call) => self.call(&call.tag.to_string(), &call.value),
            Yaml::Sequence(items) => {
                items.iter().map(|item| self.evaluate(item)).filter_ok(|it| !it.is_null()).collect()
            }
            Yaml::Mapping(fields) => self.evaluate_fields(fields).map(Value::Object),
            scalar => Ok(serde_json::to_value(scalar)?),
        }
    }

    /// Also applies a merge key. The YAML library's own way of doing so misses a merge of a merge.
    fn evaluate_fields(&self, fields: &Mapping) -> Result<Map<String, Value>> {
        let mut object = match fields.get(MERGE_KEY) {
            Some(base) => self.evaluate_fields(base.as_mapping().context("only a mapping can be merged")?)?,
            None => Map::new(),
        };
        for (key, value) in fields.iter().filter(|(key, _)| *key != MERGE_KEY) {
            object.insert(key.as_str().context("a key is not text")?.to_owned(), self.evaluate(value)?);
        }
        object.retain(|_, value| !value.is_null());
        Ok(object)
    }

    fn call(&self, function: &str, argument: &Yaml) -> Result<Value> {
        let list = argument.as_sequence().map_or(&[][..], Vec::as_slice);
        Ok(match (function, argument.as_str(), list) {
            ("!Ref", Some(NO_VALUE), _) => Value::Null,
            ("!Ref" | "!GetAtt", Some(name), _) => self.look_up(name)?.into(),
            ("!Sub", Some(text), _) => self.substitute(text)?.into(),
            ("!Join", _, [Yaml::String(separator), Yaml::Sequence(parts)]) => {
                parts.iter().map(|part| self.text(part)).collect::<Result<Vec<_>>>()?.join(separator).into()
            }
            ("!Split", _, [Yaml::String(separator), whole]) => self.text(whole)?.split(separator).collect(),
            ("!Condition", Some(name), _) => self.holds(name)?.into(),
            ("!Equals", _, [left, right]) => (self.evaluate(left)? == self.evaluate(right)?).into(),
            ("!Not", _, [operand]) => (!self.is_true(operand)?).into(),
            ("!Or", _, [left, right]) => (self.is_true(left)? || self.is_true(right)?).into(),
            ("!If", _, [Yaml::String(condition), then, otherwise]) => {
                self.evaluate(if self.holds(condition)? { then } else { otherwise })?
            }
            _ => bail!("the local stack cannot evaluate {function} {argument:?}"),
        })
    }

    fn text(&self, expression: &Yaml) -> Result<String> {
        Ok(serde_json::from_value(self.evaluate(expression)?)?)
    }

    fn is_true(&self, expression: &Yaml) -> Result<bool> {
        self.evaluate(expression)?.as_bool().context("a condition is neither true nor false")
    }

    /// Takes `Name` or `Name.Attribute`.
    fn look_up(&self, reference: &str) -> Result<&str> {
        let name = reference.split_once('.').map_or(reference, |(name, _)| name);
        Ok(self.values.get(name).with_context(|| format!("no parameter or resource {name}"))?)
    }

    fn substitute(&self, mut text: &str) -> Result<String> {
        let mut result = String::new();
        while let Some((literal, rest)) = text.split_once("${") {
            let (reference, rest) = rest.split_once('}').context("a ${ is not closed")?;
            result.extend([literal, self.look_up(reference)?]);
            text = rest;
        }
        Ok(result + text)
    }
}
