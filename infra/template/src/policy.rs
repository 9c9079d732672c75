//! What a function's role allows. Roles here only ever allow, and their `Condition`s are not looked at.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Role {
    policies: Vec<Policy>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Policy {
    policy_document: Document,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Document {
    statement: Vec<Statement>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Statement {
    action: Patterns,
    #[serde(flatten)]
    scope: Scope,
}

#[derive(Deserialize)]
enum Scope {
    Resource(Patterns),
    NotResource(Patterns),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Patterns {
    One(String),
    Many(Vec<String>),
}

impl Role {
    pub fn allows(&self, action: &str, resource: &str) -> bool {
        let statements = self.policies.iter().flat_map(|policy| &policy.policy_document.statement);
        statements.filter(|statement| statement.action.cover(action)).any(|statement| {
            match &statement.scope {
                Scope::Resource(patterns) => patterns.cover(resource),
                Scope::NotResource(patterns) => !patterns.cover(resource),
            }
        })
    }
}

impl Patterns {
    fn cover(&self, name: &str) -> bool {
        match self {
            Self::One(pattern) => fits(pattern, name),
            Self::Many(patterns) => patterns.iter().any(|pattern| fits(pattern, name)),
        }
    }
}

/// A `*` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, after_star)) = pattern.split_once('*') else { return pattern == name };
    let Some(rest) = name.strip_prefix(start) else { return false };
    (0..=rest.len()).filter_map(|skipped| rest.get(skipped..)).any(|rest| fits(after_star, rest))
}
