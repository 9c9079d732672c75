use std::collections::BTreeMap;

use axum::extract::State;
use flockline_api::{Answer, Body, Caller, Path, Result};
use flockline_model::outside::{Channel, Choices};
use flockline_model::{NotificationKind, UserId};
use flockline_store::Store;
use flockline_store::notifications::book;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::contacts::ContactJson;
use super::devices::DeviceJson;
use super::must_be_on;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SettingsEdit {
    /// The kinds to get by `email`, `sms` or `push`. A channel that is left out stays as it is.
    #[schema(value_type = BTreeMap<String, Vec<String>>)]
    channels: Choices,
}

#[derive(Serialize, ToSchema)]
pub struct NotificationSettings {
    /// The kinds that are sent on each channel that is on.
    #[schema(value_type = BTreeMap<String, Vec<String>>)]
    channels: BTreeMap<Channel, Vec<NotificationKind>>,
    contacts: Vec<ContactJson>,
    devices: Vec<DeviceJson>,
}

/// Get the caller's channels, contacts and devices
#[utoipa::path(
    get, path = "/2/users/{id}/notifications/settings", tag = "notifications",
    responses((status = OK, body = Answer<NotificationSettings>))
)]
pub async fn get_settings(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
) -> Result<Answer<NotificationSettings>> {
    present(&store, caller.must_own(id)?).await
}

/// Choose the kinds of notification for each channel
#[utoipa::path(
    patch, path = "/2/users/{id}/notifications/settings", tag = "notifications", request_body = SettingsEdit,
    responses((status = OK, body = Answer<NotificationSettings>))
)]
pub async fn edit_settings(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Body(SettingsEdit { channels }): Body<SettingsEdit>,
) -> Result<Answer<NotificationSettings>> {
    let account = caller.must_own(id)?;
    let mut wanted = channels.iter().filter(|(_, kinds)| !kinds.is_empty());
    wanted.try_for_each(|(channel, _)| must_be_on(&store, *channel))?;
    book::choose(&store, account, &channels).await?;
    present(&store, account).await
}

async fn present(store: &Store, account: UserId) -> Result<Answer<NotificationSettings>> {
    let book = book::get(store, account).await?;
    let kinds =
        |channel| NotificationKind::ALL.into_iter().filter(|kind| book.wants(channel, *kind)).collect();
    let on = Channel::ALL.into_iter().filter(|channel| store.settings.channels.is_on(*channel));
    Ok(Answer::of(NotificationSettings {
        channels: on.map(|channel| (channel, kinds(channel))).collect(),
        contacts: book.contacts.iter().map(ContactJson::from).collect(),
        devices: book.devices.iter().map(DeviceJson::from).collect(),
    }))
}
