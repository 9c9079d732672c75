use axum::extract::State;
use axum::http::StatusCode;
use flockline_api::{Answer, Body, Caller, Path, Problem, Result, check, wire_time};
use flockline_model::UserId;
use flockline_model::outside::{Contact, Medium};
use flockline_store::Store;
use flockline_store::notifications::book;
use flockline_store::notifications::contacts::{self, TooManyCodes, Unconfirmed};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::must_be_on;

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

impl From<&Contact> for ContactJson {
    fn from(contact: &Contact) -> Self {
        Self { channel: contact.medium, address: contact.address.clone(), confirmed: contact.is_confirmed() }
    }
}

/// Set the caller's email address or phone number, and send it a code
#[utoipa::path(
    put, path = "/2/users/{id}/notifications/contacts/{channel}", tag = "notifications", request_body = NewContact,
    responses((status = OK, body = Answer<ContactJson>))
)]
pub async fn set_contact(
    State(store): State<Store>,
    caller: Caller,
    Path((id, medium)): Path<(UserId, Medium)>,
    Body(NewContact { address }): Body<NewContact>,
) -> Result<Answer<ContactJson>> {
    let account = caller.must_own(id)?;
    must_be_on(&store, medium.channel())?;
    match medium {
        Medium::Email => check::email_address("`address`", &address)?,
        Medium::Sms => check::phone_number("`address`", &address)?,
    }
    if let Some(contact) = confirmed(&store, account, medium).await?.filter(|it| it.address == address) {
        return Ok(Answer::of(contact));
    }
    contacts::propose(&store, account, medium, &address, caller.viewer.country).await?.map_err(too_many)?;
    Ok(Answer::of(ContactJson { channel: medium, address, confirmed: false }))
}

/// Confirm an email address or phone number
#[utoipa::path(
    post, path = "/2/users/{id}/notifications/contacts/{channel}/confirm", tag = "notifications",
    request_body = Confirmation, responses((status = OK, body = Answer<ContactJson>))
)]
pub async fn confirm_contact(
    State(store): State<Store>,
    caller: Caller,
    Path((id, medium)): Path<(UserId, Medium)>,
    Body(Confirmation { code }): Body<Confirmation>,
) -> Result<Answer<ContactJson>> {
    let account = caller.must_own(id)?;
    must_be_on(&store, medium.channel())?;
    let outcome = contacts::confirm(&store, account, medium, code.trim()).await?;
    // The row has the last word, so that a repeat of a request that succeeded succeeds too.
    confirmed(&store, account, medium).await?.map(Answer::of).ok_or_else(|| {
        Problem::invalid(match outcome {
            Err(Unconfirmed::WrongCode) => "The code is wrong.",
            _ => "No code is waiting: it has expired or was tried too often. Ask for a new one.",
        })
    })
}

/// Remove the caller's email address or phone number
#[utoipa::path(
    delete, path = "/2/users/{id}/notifications/contacts/{channel}", tag = "notifications",
    responses((status = OK, body = Answer<Removed>))
)]
pub async fn remove_contact(
    State(store): State<Store>,
    caller: Caller,
    Path((id, medium)): Path<(UserId, Medium)>,
) -> Result<Answer<Removed>> {
    contacts::remove(&store, caller.must_own(id)?, medium).await?;
    Ok(Answer::of(Removed { removed: true }))
}

async fn confirmed(store: &Store, account: UserId, medium: Medium) -> Result<Option<ContactJson>> {
    Ok(book::get(store, account).await?.contact(medium).filter(|it| it.is_confirmed()).map(ContactJson::from))
}

fn too_many(TooManyCodes { until }: TooManyCodes) -> Problem {
    let detail = format!("Too many codes have been asked for. Try again at {}.", wire_time(until));
    Problem::new(StatusCode::TOO_MANY_REQUESTS, detail)
}
