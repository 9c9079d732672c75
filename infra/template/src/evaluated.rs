//! The resources whose conditions hold, with their intrinsic functions evaluated.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde_norway::Value as Yaml;

use crate::intrinsics::Scope;
use crate::resources::Resource;

pub struct Resources(BTreeMap<String, Resource<serde_json::Value>>);

impl Resources {
    pub fn evaluate(declared: &BTreeMap<String, Resource<Yaml>>, scope: &Scope) -> Result<Self> {
        let mut resources = BTreeMap::new();
        for (id, Resource { kind, condition, properties }) in declared {
            if condition.as_deref().map_or(Ok(true), |condition| scope.holds(condition))? {
                let properties = scope.evaluate(properties).with_context(|| format!("in {id}"))?;
                resources.insert(id.clone(), Resource { kind: kind.clone(), condition: None, properties });
            }
        }
        Ok(Self(resources))
    }

    pub fn of_type<Properties: DeserializeOwned>(&self, kind: &str) -> Result<BTreeMap<String, Properties>> {
        let matching = self.0.iter().filter(|(_, resource)| resource.kind == kind);
        matching
            .map(|(id, resource)| {
                let properties = Properties::deserialize(&resource.properties);
                Ok((id.clone(), properties.with_context(|| format!("in {id}"))?))
            })
            .collect()
    }
}
