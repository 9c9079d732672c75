use flockline_api::{Acting, Answer, Body, Path, Result};
use flockline_engine::notifications::contacts::{self, ShownContact};
use flockline_engine::use_case::{ConfirmContact, RemoveContact, SetContact};
use flockline_model::UserId;
use flockline_model::contacts::Medium;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewContact {
    /// An email address, or a phone number such as `+15555550100`.
    address: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Confirmation {
    code: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Contact)]
pub struct ContactJson {
    /// `email` or `sms`.
    #[schema(value_type = String)]
    channel: Medium,
    address: String,
    confirmed: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Removed {
    pub removed: bool,
}

impl From<ShownContact> for ContactJson {
    fn from(ShownContact { medium, address, is_confirmed }: ShownContact) -> Self {
        Self { channel: medium, address, confirmed: is_confirmed }
    }
}

/// Set the caller's email address or phone number, and send it a code
#[utoipa::path(
    put, path = "/2/users/{id}/notifications/contacts/{channel}", tag = "notifications", request_body = NewContact,
    responses((status = OK, body = Answer<ContactJson>))
)]
pub async fn set_contact(
    Acting(actor): Acting<SetContact>,
    Path((id, medium)): Path<(UserId, Medium)>,
    Body(body): Body<NewContact>,
) -> Result<Answer<ContactJson>> {
    Ok(Answer::of(contacts::set(actor.must_own(id)?, medium, body.address).await?.into()))
}

/// Confirm an email address or phone number
#[utoipa::path(
    post, path = "/2/users/{id}/notifications/contacts/{channel}/confirm", tag = "notifications",
    request_body = Confirmation, responses((status = OK, body = Answer<ContactJson>))
)]
pub async fn confirm_contact(
    Acting(actor): Acting<ConfirmContact>,
    Path((id, medium)): Path<(UserId, Medium)>,
    Body(body): Body<Confirmation>,
) -> Result<Answer<ContactJson>> {
    Ok(Answer::of(contacts::confirm(actor.must_own(id)?, medium, &body.code).await?.into()))
}

/// Remove the caller's email address or phone number
#[utoipa::path(
    delete, path = "/2/users/{id}/notifications/contacts/{channel}", tag = "notifications",
    responses((status = OK, body = Answer<Removed>))
)]
pub async fn remove_contact(
    Acting(actor): Acting<RemoveContact>,
    Path((id, medium)): Path<(UserId, Medium)>,
) -> Result<Answer<Removed>> {
    contacts::remove(actor.must_own(id)?, medium).await?;
    Ok(Answer::of(Removed { removed: true }))
}
