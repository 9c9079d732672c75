//! Accounts, and the graph between them.

mod create;
mod follow;
mod listings;
mod lookup;
mod profile;

use flockline_api::Routes;
use flockline_lambda::{Environment, Error, Handler};
use utoipa_axum::routes;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::http(routes(), environment.store()?))
}

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create::create_account))
        .routes(routes!(lookup::get_me))
        .routes(routes!(lookup::get_user))
        .routes(routes!(lookup::get_users))
        .routes(routes!(lookup::get_user_by_username))
        .routes(routes!(lookup::get_users_by_username))
        .routes(routes!(lookup::get_user_by_subject))
        .routes(routes!(follow::follow))
        .routes(routes!(follow::unfollow))
        .routes(routes!(listings::list_followers))
        .routes(routes!(listings::list_following))
}
