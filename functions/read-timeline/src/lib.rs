//! Timelines, and tweets by id.

mod bookmarks;
mod explain;
mod history;
mod home;
mod likes;
mod lookup;
mod ranked;
mod references;
mod thread;
mod user_timeline;

use flockline_api::Routes;
use flockline_lambda::{Environment, Error, Handler};
use utoipa_axum::routes;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::http(routes(), environment.store()?))
}

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(home::get_home))
        .routes(routes!(ranked::get_ranked_home))
        .routes(routes!(home::get_list_tweets))
        .routes(routes!(home::get_community_tweets))
        .routes(routes!(user_timeline::get_user_timeline))
        .routes(routes!(lookup::get_tweet))
        .routes(routes!(lookup::get_tweets))
        .routes(routes!(lookup::find_tweet_by_external_id))
        .routes(routes!(lookup::get_tweet_by_external_id))
        .routes(routes!(explain::explain))
        .routes(routes!(references::list_mentions))
        .routes(routes!(references::list_quotes))
        .routes(routes!(references::list_retweets))
        .routes(routes!(references::list_retweeters))
        .routes(routes!(likes::list_liked_tweets))
        .routes(routes!(likes::list_likers))
        .routes(routes!(bookmarks::list_bookmarks))
        .routes(routes!(thread::get_thread))
        .routes(routes!(history::get_history))
}
