//! Lists, as X has them.

mod following;
mod members;
mod shelves;

use axum::http::StatusCode;
use flockline_api::{Acting, Answer, Body, ListJson, ListShape, Params, Path, Render, Result, Routes, Shape};
use flockline_engine::lists::{self, ListChanges};
use flockline_engine::use_case::{ChangeList, CreateList, LookUpLists};
use flockline_model::ListId;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_list))
        .routes(routes!(get_list, update_list, delete_list))
        .routes(routes!(members::add_list_member, members::list_list_members))
        .routes(routes!(members::remove_list_member))
        .routes(routes!(following::list_list_followers))
        .routes(routes!(following::follow_list, shelves::list_followed_lists))
        .routes(routes!(following::unfollow_list))
        .routes(routes!(following::pin_list, shelves::list_pinned_lists))
        .routes(routes!(following::unpin_list))
        .routes(routes!(shelves::list_owned_lists))
        .routes(routes!(shelves::list_list_memberships))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"name": "Astronomers"}))]
struct NewList {
    #[schema(min_length = 1, max_length = 25)]
    name: String,
    #[schema(max_length = 100)]
    description: Option<String>,
    /// For its owner alone.
    private: Option<bool>,
}

/// What is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ListUpdate {
    #[schema(min_length = 1, max_length = 25)]
    name: Option<String>,
    #[schema(max_length = 100)]
    description: Option<String>,
    private: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct Updated {
    updated: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Gone {
    pub deleted: bool,
}

/// Create a list
#[utoipa::path(
    post, path = "/2/lists", tag = "lists", request_body = NewList,
    responses((status = CREATED, body = Answer<ListJson>))
)]
async fn create_list(
    Acting(actor): Acting<CreateList>,
    Body(NewList { name, description, private }): Body<NewList>,
) -> Result<(StatusCode, Answer<ListJson>)> {
    let list = lists::create(&actor, ListChanges { name: Some(name), description, private }).await?;
    Ok((StatusCode::CREATED, Answer::of(list.render(&Shape::default()))))
}

/// Look up a list
#[utoipa::path(
    get, path = "/2/lists/{id}", tag = "lists", params(Params<ListShape>),
    responses((status = OK, body = Answer<ListJson>))
)]
async fn get_list(
    Acting(actor): Acting<LookUpLists>,
    Path(id): Path<ListId>,
    Params(ListShape(shape)): Params<ListShape>,
) -> Result<Answer<ListJson>> {
    Ok(shape.lookup(lists::look_up(&actor, id, shape.expansions).await?, "id").single())
}

/// Change one's own list
#[utoipa::path(
    put, path = "/2/lists/{id}", tag = "lists", request_body = ListUpdate,
    responses((status = OK, body = Answer<Updated>))
)]
async fn update_list(
    Acting(actor): Acting<ChangeList>,
    Path(id): Path<ListId>,
    Body(ListUpdate { name, description, private }): Body<ListUpdate>,
) -> Result<Answer<Updated>> {
    lists::edit(&actor, id, ListChanges { name, description, private }).await?;
    Ok(Answer::of(Updated { updated: true }))
}

/// Delete one's own list
#[utoipa::path(
    delete, path = "/2/lists/{id}", tag = "lists",
    responses((status = OK, body = Answer<Gone>))
)]
async fn delete_list(Acting(actor): Acting<ChangeList>, Path(id): Path<ListId>) -> Result<Answer<Gone>> {
    lists::delete(&actor, id).await?;
    Ok(Answer::of(Gone { deleted: true }))
}
