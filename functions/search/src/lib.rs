//! Search and trends, and the searches that are made for a reader: Discover and suggestions.

mod communities;
mod counts;
mod discover;
mod people;
mod suggestions;
mod trends;
mod tweets;

use flockline_api::Routes;
use flockline_lambda::{Environment, Error, Handler};
use utoipa_axum::routes;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::http(routes(), environment.store()?))
}

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(tweets::search_recent))
        .routes(routes!(tweets::search_all))
        .routes(routes!(counts::count_recent))
        .routes(routes!(trends::list_trends))
        .routes(routes!(people::search_users))
        .routes(routes!(communities::search_communities))
        .routes(routes!(discover::discover))
        .routes(routes!(suggestions::suggest_accounts))
}
