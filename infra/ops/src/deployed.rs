//! A stack that `sam deploy` made.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use aws_types::SdkConfig;
use http::Method;
use roxmltree::{Document, Node};
use serde::Deserialize;
use serde_json::Value;

use crate::signed::Signer;

#[derive(Clone)]
pub struct Deployed {
    name: String,
    pub signer: Signer,
    outputs: BTreeMap<String, String>,
    /// The environment that all its functions share.
    pub variables: BTreeMap<String, String>,
}

impl Deployed {
    pub async fn find(name: &str) -> Result<Self> {
        let signer = Signer::from_environment().await?;
        let described = signer.cloudformation("DescribeStacks", &[("StackName", name)]).await;
        let described = described.with_context(|| format!("cannot find the stack {name}"))?;
        let document = Document::parse(&described)?;
        let outputs = document
            .descendants()
            .filter_map(|node| child(node, "OutputKey").zip(child(node, "OutputValue")))
            .collect();

        let mut stack = Self { name: name.to_owned(), signer, outputs, variables: BTreeMap::new() };
        let function = stack
            .function("SweepFunction")
            .await
            .with_context(|| format!("{name} is not a Flockline stack"))?;
        let configuration =
            stack.signer.lambda(Method::GET, &format!("functions/{function}/configuration"), None).await?;
        stack.variables = BTreeMap::deserialize(&configuration["Environment"]["Variables"])?;
        Ok(stack)
    }

    pub fn aws(&self) -> SdkConfig {
        self.signer.aws.clone()
    }

    pub fn output(&self, name: &str) -> Option<&str> {
        self.outputs.get(name).map(String::as_str)
    }

    /// A function's name, given its logical id in the template.
    pub async fn function(&self, logical_id: &str) -> Result<String> {
        let parameters = [("StackName", self.name.as_str()), ("LogicalResourceId", logical_id)];
        let described = self.signer.cloudformation("DescribeStackResource", &parameters).await?;
        let name =
            Document::parse(&described)?.descendants().find_map(|node| child(node, "PhysicalResourceId"));
        name.with_context(|| format!("the stack has no {logical_id}"))
    }

    pub async fn invoke(&self, function: &str, event: &Value) -> Result<Value> {
        let answer = self
            .signer
            .lambda(Method::POST, &format!("functions/{function}/invocations"), Some(event))
            .await?;
        if let Some(message) = answer["errorMessage"].as_str() {
            bail!("{function} failed: {message}");
        }
        Ok(answer)
    }
}

fn child(node: Node, name: &str) -> Option<String> {
    Some(node.children().find(|child| child.has_tag_name(name))?.text()?.to_owned())
}
