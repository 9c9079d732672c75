use flockline_engine::lists::ShownList;
use flockline_model::{ListId, UserId};
use serde::Serialize;
use serde_with::skip_serializing_none;
use utoipa::ToSchema;

use super::{Id, wire_time};
use crate::{Render, Shape};

#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
#[schema(as = List)]
pub struct ListJson {
    #[schema(value_type = Id)]
    id: ListId,
    name: String,
    description: Option<String>,
    private: Option<bool>,
    #[schema(value_type = Option<Id>)]
    owner_id: Option<UserId>,
    #[schema(format = DateTime)]
    created_at: Option<String>,
    member_count: Option<u64>,
    follower_count: Option<u64>,
}

impl Render for ShownList {
    type Json = ListJson;

    fn render(&self, shape: &Shape) -> ListJson {
        let (Self { list, counts }, fields) = (self, &shape.list);
        ListJson {
            id: list.id,
            name: list.name.clone(),
            description: fields.pick("description", || Some(list.description.clone())),
            private: fields.pick("private", || Some(list.private)),
            owner_id: fields.pick("owner_id", || Some(list.owner)),
            created_at: fields.pick("created_at", || Some(wire_time(list.id.time()))),
            member_count: fields.pick("member_count", || counts.map(|it| it.members)),
            follower_count: fields.pick("follower_count", || counts.map(|it| it.followers)),
        }
    }
}
