use std::collections::BTreeMap;

use flockline_api::{Acting, Answer, Body, Path, Result};
use flockline_engine::notifications::settings;
use flockline_engine::use_case::{ChooseChannels, ReadNotificationSettings};
use flockline_model::contacts::{Channel, Choices};
use flockline_model::{NotificationKind, UserId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::contacts::ContactJson;
use super::devices::DeviceJson;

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
    /// On a channel for which nothing has been chosen: the other kinds that it sends, such as `app`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(value_type = BTreeMap<String, Vec<String>>, required = false)]
    also_sent: BTreeMap<Channel, Vec<NotificationKind>>,
    contacts: Vec<ContactJson>,
    devices: Vec<DeviceJson>,
}

impl From<settings::NotificationSettings> for NotificationSettings {
    fn from(
        settings::NotificationSettings { channels, also_sent, contacts, devices }: settings::NotificationSettings,
    ) -> Self {
        let contacts = contacts.into_iter().map(ContactJson::from).collect();
        Self { channels, also_sent, contacts, devices: devices.into_iter().map(DeviceJson::from).collect() }
    }
}

/// Get the caller's channels, contacts and devices
#[utoipa::path(
    get, path = "/2/users/{id}/notifications/settings", tag = "notifications",
    responses((status = OK, body = Answer<NotificationSettings>))
)]
pub async fn get_settings(
    Acting(actor): Acting<ReadNotificationSettings>,
    Path(id): Path<UserId>,
) -> Result<Answer<NotificationSettings>> {
    Ok(Answer::of(settings::read(actor.must_own(id)?).await?.into()))
}

/// Choose the kinds of notification for each channel
#[utoipa::path(
    patch, path = "/2/users/{id}/notifications/settings", tag = "notifications", request_body = SettingsEdit,
    responses((status = OK, body = Answer<NotificationSettings>))
)]
pub async fn edit_settings(
    Acting(actor): Acting<ChooseChannels>,
    Path(id): Path<UserId>,
    Body(body): Body<SettingsEdit>,
) -> Result<Answer<NotificationSettings>> {
    Ok(Answer::of(settings::choose(actor.must_own(id)?, body.channels).await?.into()))
}
