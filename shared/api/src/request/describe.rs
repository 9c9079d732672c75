//! Query parameters as the OpenAPI document shows them.

use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn, ParameterStyle};
use utoipa::openapi::{ArrayBuilder, ObjectBuilder, RefOr, Schema, Type};

pub fn parameter(name: &str, description: &str, schema: impl Into<RefOr<Schema>>) -> Parameter {
    let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Query);
    parameter.description(Some(description)).schema(Some(schema)).build()
}

pub fn text() -> ObjectBuilder {
    ObjectBuilder::new().schema_type(Type::String)
}

pub fn choices(name: &str, description: &str, known: &[&str]) -> Parameter {
    let list = ArrayBuilder::new().items(text().enum_values(Some(known.iter().copied())));
    let mut parameter = parameter(name, description, list);
    (parameter.style, parameter.explode) = (Some(ParameterStyle::Form), Some(false));
    parameter
}
