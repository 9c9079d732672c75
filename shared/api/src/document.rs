//! Turns all functions' declared routes into the OpenAPI document.

use std::collections::BTreeMap;

use itertools::Itertools;
use utoipa::openapi::path::{Operation, Parameter, ParameterBuilder, ParameterIn};
use utoipa::openapi::schema::{Array, ArrayItems};
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityScheme};
use utoipa::openapi::{Content, Paths, Ref, RefOr, Required, ResponseBuilder, Schema, SecurityRequirement};
use utoipa::{OpenApi, PartialSchema, openapi};

use crate::problem::ProblemJson;
use crate::request::path::names_account;
use crate::{Id, Routes, describe};

#[derive(OpenApi)]
#[openapi(
    info(title = "Flockline", description = "Timelines, search and push, in the shape of the X API v2."),
    components(schemas(ProblemJson))
)]
struct Frame;

pub fn document(functions: impl IntoIterator<Item = Routes>) -> openapi::OpenApi {
    let mut document = Frame::openapi();
    functions.into_iter().for_each(|routes| document.merge(routes.into_openapi()));
    operations(&mut document.paths).for_each(|(path, operation)| complete(operation, path));

    let components = document.components.get_or_insert_default();
    components.parameters = share_parameters(&mut document.paths);
    name_the_data_of_answers(&mut components.schemas);
    let bearer = HttpBuilder::new().scheme(HttpAuthScheme::Bearer).bearer_format("JWT").build();
    components.add_security_scheme("bearer", SecurityScheme::Http(bearer));
    document.security = Some(vec![SecurityRequirement::new("bearer", [""; 0])]);
    document
}

fn operations(paths: &mut Paths) -> impl Iterator<Item = (&str, &mut Operation)> {
    paths.paths.iter_mut().flat_map(|(path, item)| {
        let operations = [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete];
        operations.into_iter().flatten().map(|operation| (path.as_str(), operation))
    })
}

/// What every route has in common is added here, so that no handler has to declare it.
fn complete(operation: &mut Operation, path: &str) {
    let text = || describe::text().min_length(Some(1)).into();
    let parameters = operation.parameters.get_or_insert_default();
    for name in path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}')) {
        let schema = match name {
            _ if names_account(path, name) && operation.security.is_none() => {
                describe::text().pattern(Some("^([0-9]{1,19}|me|subject:.+)$")).into()
            }
            "id" | "target" | "tweet_id" | "word_id" | "list_id" => Id::schema(),
            "woeid" => describe::text().enum_values(Some(["1"])).into(),
            "channel" => describe::text().enum_values(Some(["email", "sms"])).into(),
            _ => text(),
        };
        let parameter =
            ParameterBuilder::new().name(name).parameter_in(ParameterIn::Path).required(Required::True);
        parameters.push(parameter.schema(Some(schema)).build().into());
    }
    let takes_a_token = operation.security.is_none();
    if takes_a_token {
        let act_as =
            ParameterBuilder::new().name("X-Act-As").parameter_in(ParameterIn::Header).schema(Some(text()));
        parameters
            .push(act_as.description(Some("The subject that a service token acts for.")).build().into());
    }

    for (status, meaning) in
        [("4XX", "The request is refused."), ("5XX", "The request failed. After a 503, try again shortly.")]
    {
        let problem = Content::new(Some(Ref::from_schema_name("Problem")));
        let response = ResponseBuilder::new().description(meaning).content("application/json", problem);
        operation.responses.responses.insert(status.into(), response.build().into());
    }
}

/// Takes out the parameters that several operations have, all alike, and leaves references to them.
fn share_parameters(paths: &mut Paths) -> BTreeMap<String, RefOr<Parameter>> {
    let all = operations(paths).flat_map(|(_, operation)| operation.parameters.iter_mut().flatten());
    let named = all.filter_map(|place| match place {
        RefOr::T(parameter) => Some((parameter.name.clone(), place)),
        RefOr::Ref(_) => None,
    });
    let mut shared = BTreeMap::new();
    for (name, places) in named.into_group_map() {
        if places.len() > 1 && places.iter().all_equal() {
            let reference = RefOr::Ref(Ref::new(format!("#/components/parameters/{name}")));
            shared.extend(
                places.into_iter().map(|it| (name.clone(), std::mem::replace(it, reference.clone()))),
            );
        }
    }
    shared
}

/// utoipa spells out the `T` of each `Answer<T>`, from which a generated client would get several kinds of tweet.
fn name_the_data_of_answers(schemas: &mut BTreeMap<String, RefOr<Schema>>) {
    let named = schemas.clone();
    for schema in schemas.values_mut() {
        if let RefOr::T(Schema::Object(answer)) = schema
            && let Some(data) = answer.properties.get_mut("data")
        {
            refer_by_name(data, &named);
        }
    }
}

fn refer_by_name(schema: &mut RefOr<Schema>, named: &BTreeMap<String, RefOr<Schema>>) {
    if let RefOr::T(Schema::Array(Array { items: ArrayItems::RefOrSchema(item), .. })) = schema {
        refer_by_name(item, named);
    } else if let Some((name, _)) = named.iter().find(|(_, known)| *known == schema) {
        *schema = Ref::from_schema_name(name).into();
    }
}
