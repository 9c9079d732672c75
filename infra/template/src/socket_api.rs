//! The WebSocket API, gathered from the resources that make it up.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::evaluated::Resources;
use crate::resources::{Integration, RouteProperties};

pub struct SocketApi {
    pub id: String,
    pub stage: String,
    /// The logical ids of functions, by route key, such as `$connect`.
    pub routes: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Api {
    protocol_type: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Stage {
    api_id: String,
    stage_name: String,
}

impl SocketApi {
    pub(crate) fn find(resources: &Resources, integrations: &BTreeMap<String, Integration>) -> Result<Self> {
        let mut apis = resources.of_type::<Api>("AWS::ApiGatewayV2::Api")?.into_iter();
        let (id, _) = apis.find(|(_, api)| api.protocol_type == "WEBSOCKET").context("no WebSocket API")?;
        let mut stages = resources.of_type::<Stage>("AWS::ApiGatewayV2::Stage")?.into_values();
        let stage = stages.find(|stage| stage.api_id == id).with_context(|| format!("{id} has no stage"))?;
        let routes = resources
            .of_type::<RouteProperties>("AWS::ApiGatewayV2::Route")?
            .into_values()
            .filter(|route| route.api_id == id)
            .map(|route| Ok((route.route_key.clone(), route.function(integrations)?)))
            .collect::<Result<_>>()?;
        Ok(Self { id, stage: stage.stage_name, routes })
    }
}
