//! Writes about tweets, and their moderation.

mod bookmark;
mod click;
mod create;
mod delete;
mod edit;
mod hide;
mod impressions;
mod like;
mod new_tweet;
mod retweet;
mod target;
mod vote;
mod withhold;

use flockline_api::Routes;
use flockline_lambda::{Environment, Error, Handler};
use utoipa_axum::routes;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::http(routes(), environment.store()?))
}

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create::create_tweet))
        .routes(routes!(edit::edit_tweet))
        .routes(routes!(delete::delete_tweet))
        .routes(routes!(hide::hide_reply))
        .routes(routes!(retweet::retweet))
        .routes(routes!(retweet::unretweet))
        .routes(routes!(like::like))
        .routes(routes!(like::unlike))
        .routes(routes!(vote::vote))
        .routes(routes!(bookmark::bookmark))
        .routes(routes!(bookmark::remove_bookmark))
        .routes(routes!(withhold::withhold_tweet))
        .routes(routes!(withhold::withhold_account))
        .routes(routes!(click::click))
        .routes(routes!(impressions::record_impressions))
}
