//! Writes about tweets.

mod create;
mod delete;
mod draft;
mod mint;

use flockline_api::Routes;
use flockline_lambda::{Environment, Error, Handler};
use utoipa_axum::routes;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::http(routes(), environment.store()?))
}

pub fn routes() -> Routes {
    Routes::new().routes(routes!(create::create_tweet)).routes(routes!(delete::delete_tweet))
}
