//! Search: every shard of the index is asked at once, and each candidate is checked against the whole query.

mod matches;
mod tweets;

use flockline_api::Routes;
use flockline_lambda::{Environment, Error, Handler};
use utoipa_axum::routes;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::http(routes(), environment.store()?))
}

pub fn routes() -> Routes {
    Routes::new().routes(routes!(tweets::search_recent))
}
