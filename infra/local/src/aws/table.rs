//! Makes the tables agree with the template.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::error::BuildError;
use aws_sdk_dynamodb::types::{
    AttributeDefinition, BillingMode, CreateGlobalSecondaryIndexAction, GlobalSecondaryIndex,
    GlobalSecondaryIndexUpdate, KeySchemaElement, Projection, TableDescription, TimeToLiveSpecification,
    TimeToLiveStatus,
};
use aws_types::SdkConfig;
use flockline_template::{Index, Key, Table};

/// Creates the tables that are missing, and adds to the others what a newer template has given them.
pub async fn create_tables(config: &SdkConfig, tables: &BTreeMap<String, Table>) -> Result<()> {
    let client = Client::new(config);
    for (name, table) in tables {
        create_or_update(&client, name, table).await.with_context(|| format!("cannot set up {name}"))?;
    }
    Ok(())
}

async fn create_or_update(client: &Client, name: &str, table: &Table) -> Result<()> {
    match describe(client, name).await? {
        None => create(client, name, table).await?,
        Some(existing) => {
            let existing = existing.global_secondary_indexes();
            for index in &table.global_secondary_indexes {
                if !existing.iter().any(|existing| existing.index_name() == Some(&index.index_name)) {
                    add_index(client, name, table, index).await?;
                }
            }
        }
    }
    match &table.time_to_live_specification {
        Some(ttl) if ttl.enabled => enable_ttl(client, name, &ttl.attribute_name).await,
        _ => Ok(()),
    }
}

async fn describe(client: &Client, name: &str) -> Result<Option<TableDescription>> {
    match client.describe_table().table_name(name).send().await {
        Ok(answer) => Ok(answer.table),
        Err(error) if error.as_service_error().is_some_and(|e| e.is_resource_not_found_exception()) => {
            Ok(None)
        }
        Err(error) => Err(error.into()),
    }
}

async fn create(client: &Client, name: &str, table: &Table) -> Result<()> {
    let mut request = client
        .create_table()
        .table_name(name)
        .billing_mode(BillingMode::PayPerRequest)
        .set_attribute_definitions(Some(attributes(table)?))
        .set_key_schema(Some(key_schema(&table.key_schema)?));
    for index in &table.global_secondary_indexes {
        let index = GlobalSecondaryIndex::builder()
            .index_name(&index.index_name)
            .set_key_schema(Some(key_schema(&index.key_schema)?))
            .projection(projection(index));
        request = request.global_secondary_indexes(index.build()?);
    }
    request.send().await?;
    Ok(())
}

async fn add_index(client: &Client, name: &str, table: &Table, index: &Index) -> Result<()> {
    let creation = CreateGlobalSecondaryIndexAction::builder()
        .index_name(&index.index_name)
        .set_key_schema(Some(key_schema(&index.key_schema)?))
        .projection(projection(index))
        .build()?;
    client
        .update_table()
        .table_name(name)
        .set_attribute_definitions(Some(attributes(table)?))
        .global_secondary_index_updates(GlobalSecondaryIndexUpdate::builder().create(creation).build())
        .send()
        .await?;
    Ok(())
}

async fn enable_ttl(client: &Client, name: &str, attribute: &str) -> Result<()> {
    let current = client.describe_time_to_live().table_name(name).send().await?.time_to_live_description;
    // Enabling it twice is an error.
    if current.and_then(|ttl| ttl.time_to_live_status) != Some(TimeToLiveStatus::Enabled) {
        let ttl = TimeToLiveSpecification::builder().attribute_name(attribute).enabled(true).build()?;
        client.update_time_to_live().table_name(name).time_to_live_specification(ttl).send().await?;
    }
    Ok(())
}

fn attributes(table: &Table) -> Result<Vec<AttributeDefinition>, BuildError> {
    let definitions = table.attribute_definitions.iter().map(|attribute| {
        AttributeDefinition::builder()
            .attribute_name(&attribute.attribute_name)
            .attribute_type(attribute.attribute_type.as_str().into())
            .build()
    });
    definitions.collect()
}

fn key_schema(keys: &[Key]) -> Result<Vec<KeySchemaElement>, BuildError> {
    let elements = keys.iter().map(|key| {
        let element = KeySchemaElement::builder().attribute_name(&key.attribute_name);
        element.key_type(key.key_type.as_str().into()).build()
    });
    elements.collect()
}

fn projection(Index { projection, .. }: &Index) -> Projection {
    Projection::builder()
        .projection_type(projection.projection_type.as_str().into())
        .set_non_key_attributes(projection.non_key_attributes.clone())
        .build()
}
