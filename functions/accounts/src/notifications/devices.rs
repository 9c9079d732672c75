use flockline_api::{Acting, Answer, Body, Path, Result, wire_time};
use flockline_engine::notifications::devices;
use flockline_engine::use_case::{RegisterDevice, RemoveDevice};
use flockline_model::UserId;
use flockline_model::contacts::{Device, DeviceId, Platform};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::contacts::Removed;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewDevice {
    #[schema(value_type = String, pattern = "^(apns|fcm)$")]
    platform: Platform,
    /// What the platform gave the app. For APNs, in hexadecimal.
    token: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Device)]
pub struct DeviceJson {
    #[schema(value_type = String)]
    id: DeviceId,
    #[schema(value_type = String)]
    platform: Platform,
    #[schema(format = DateTime)]
    registered_at: String,
}

impl From<Device> for DeviceJson {
    fn from(device: Device) -> Self {
        Self {
            id: device.id(),
            platform: device.platform,
            registered_at: wire_time(device.registered.time()),
        }
    }
}

/// Register a device for mobile push
#[utoipa::path(
    post, path = "/2/users/{id}/notifications/devices", tag = "notifications", request_body = NewDevice,
    responses((status = OK, body = Answer<DeviceJson>))
)]
pub async fn register_device(
    Acting(actor): Acting<RegisterDevice>,
    Path(id): Path<UserId>,
    Body(body): Body<NewDevice>,
) -> Result<Answer<DeviceJson>> {
    Ok(Answer::of(devices::register(actor.must_own(id)?, body.platform, body.token).await?.into()))
}

/// Remove a device
#[utoipa::path(
    delete, path = "/2/users/{id}/notifications/devices/{device_id}", tag = "notifications",
    responses((status = OK, body = Answer<Removed>))
)]
pub async fn remove_device(
    Acting(actor): Acting<RemoveDevice>,
    Path((id, device)): Path<(UserId, DeviceId)>,
) -> Result<Answer<Removed>> {
    devices::remove(actor.must_own(id)?, device).await?;
    Ok(Answer::of(Removed { removed: true }))
}
