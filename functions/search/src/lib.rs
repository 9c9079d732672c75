//! Search, and the searches that are made for a reader: Discover and suggestions.

mod circle;
mod discover;
mod matches;
mod relevancy;
mod suggestions;
mod tweets;

use flockline_api::Routes;
use flockline_lambda::{Environment, Error, Handler};
use jiff::SignedDuration;
use utoipa_axum::routes;

const WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);
const QUERIES_AT_ONCE: usize = 32;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::http(routes(), environment.store()?))
}

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(tweets::search_recent))
        .routes(routes!(tweets::search_all))
        .routes(routes!(discover::discover))
        .routes(routes!(suggestions::suggest_accounts))
}
