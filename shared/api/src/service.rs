//! Turns a function's declared routes into its service, and all functions' routes into the OpenAPI document.

use axum::http::StatusCode;
use axum::{Router, middleware};
use flockline_store::Store;
use utoipa::openapi::path::{Operation, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityScheme};
use utoipa::openapi::{Content, ObjectBuilder, Ref, Required, ResponseBuilder, SecurityRequirement, Type};
use utoipa::{OpenApi, PartialSchema, openapi};
use utoipa_axum::router::OpenApiRouter;

use crate::problem::ProblemJson;
use crate::request::rate_limit;
use crate::{Id, Problem};

pub type Routes = OpenApiRouter<Store>;

pub fn service(routes: Routes, store: Store) -> Router {
    Router::from(routes)
        .fallback(async || Problem::not_found("There is no such route."))
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "This route takes other methods.")
        })
        .layer(middleware::from_fn(rate_limit::add_headers))
        .with_state(store)
}

#[derive(OpenApi)]
#[openapi(
    info(title = "Flockline", description = "Timelines, search and push, in the shape of the X API v2."),
    components(schemas(ProblemJson))
)]
struct Frame;

/// What every route has in common is added here, so that no handler has to declare it.
pub fn document(functions: impl IntoIterator<Item = Routes>) -> openapi::OpenApi {
    let mut document = Frame::openapi();
    functions.into_iter().for_each(|routes| document.merge(routes.into_openapi()));
    let bearer =
        SecurityScheme::Http(HttpBuilder::new().scheme(HttpAuthScheme::Bearer).bearer_format("JWT").build());
    document.components.get_or_insert_default().add_security_scheme("bearer", bearer);
    document.security = Some(vec![SecurityRequirement::new("bearer", [""; 0])]);
    for (path, item) in &mut document.paths.paths {
        let operations = [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete];
        operations.into_iter().flatten().for_each(|operation| complete(operation, path));
    }
    document
}

fn complete(operation: &mut Operation, path: &str) {
    let text = || ObjectBuilder::new().schema_type(Type::String).min_length(Some(1)).into();
    let parameters = operation.parameters.get_or_insert_default();
    for name in path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}')) {
        let schema = if ["id", "target", "tweet_id"].contains(&name) { Id::schema() } else { text() };
        let parameter =
            ParameterBuilder::new().name(name).parameter_in(ParameterIn::Path).required(Required::True);
        parameters.push(parameter.schema(Some(schema)).build().into());
    }
    let act_as =
        ParameterBuilder::new().name("X-Act-As").parameter_in(ParameterIn::Header).schema(Some(text()));
    parameters.push(act_as.description(Some("The subject that a service token acts for.")).build().into());

    for (status, meaning) in
        [("4XX", "The request is refused, and changed nothing."), ("503", "Try again shortly.")]
    {
        let problem = Content::new(Some(Ref::from_schema_name("Problem")));
        let response = ResponseBuilder::new().description(meaning).content("application/json", problem);
        operation.responses.responses.insert(status.into(), response.build().into());
    }
}
