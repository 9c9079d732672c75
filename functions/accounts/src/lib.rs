//! Accounts, the graph between them, and their lists and communities.

mod communities;
mod create;
mod edit;
mod follow;
mod followers;
mod hashtags;
mod hide;
mod listings;
mod lists;
mod lookup;
mod moderation;
mod muted_conversations;
mod muted_words;
mod notifications;
mod profile;
mod rankings;
mod standing;
mod target;
mod ticket;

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
        .routes(routes!(lookup::find_user_by_subject))
        .routes(routes!(lookup::get_user_by_subject))
        .routes(routes!(follow::follow))
        .routes(routes!(follow::unfollow))
        .routes(routes!(listings::list_followers))
        .routes(routes!(listings::list_following))
        .routes(routes!(edit::edit_profile))
        .routes(routes!(hide::mute))
        .routes(routes!(hide::unmute))
        .routes(routes!(listings::list_muted))
        .routes(routes!(hide::block))
        .routes(routes!(hide::unblock))
        .routes(routes!(listings::list_blocked))
        .routes(routes!(ticket::create_ticket))
        .routes(routes!(followers::list_follow_requests))
        .routes(routes!(followers::approve_follower, followers::remove_follower))
        .routes(routes!(muted_words::mute_word, muted_words::list_muted_words))
        .routes(routes!(muted_words::unmute_word))
        .routes(routes!(
            muted_conversations::mute_conversation,
            muted_conversations::list_muted_conversations
        ))
        .routes(routes!(muted_conversations::unmute_conversation))
        .routes(routes!(hashtags::follow_hashtag, hashtags::list_followed_hashtags))
        .routes(routes!(hashtags::unfollow_hashtag))
        .routes(routes!(rankings::list_rankings))
        .routes(routes!(rankings::put_ranking, rankings::get_ranking, rankings::delete_ranking))
        .merge(lists::routes())
        .merge(communities::routes())
        .merge(notifications::routes())
        .merge(moderation::routes())
        .routes(routes!(standing::suspend))
        .routes(routes!(standing::erase))
        .routes(routes!(standing::erase_account))
}
