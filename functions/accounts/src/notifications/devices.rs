use axum::extract::State;
use flockline_api::{Answer, Body, Caller, Path, Problem, Result, wire_time};
use flockline_model::outside::{Device, DeviceId, Platform};
use flockline_model::{Stamp, UserId};
use flockline_store::Store;
use flockline_store::notifications::{book, devices};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::contacts::Removed;
use super::off;

const MOST_DEVICES: usize = 10;
const LONGEST_TOKEN: usize = 400;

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

impl From<&Device> for DeviceJson {
    fn from(device: &Device) -> Self {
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
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Body(NewDevice { platform, token }): Body<NewDevice>,
) -> Result<Answer<DeviceJson>> {
    let account = caller.must_own(id)?;
    store.settings.channels.application(platform).ok_or_else(|| match platform {
        Platform::Apns => off("apns", "ApnsApplication"),
        Platform::Fcm => off("fcm", "FcmApplication"),
    })?;
    let (token, registered) = (check_token(platform, token)?, Stamp::mint(store.now()));
    let device = Device { platform, token, registered, endpoint: None, country: caller.viewer.country };
    let known = book::get(&store, account).await?.devices;
    if known.iter().filter(|other| other.token != device.token).count() >= MOST_DEVICES {
        return Err(Problem::conflict(format!("An account has at most {MOST_DEVICES} devices. Remove one.")));
    }
    devices::register(&store, account, &device).await?;
    Ok(Answer::of(DeviceJson::from(&device)))
}

/// Remove a device
#[utoipa::path(
    delete, path = "/2/users/{id}/notifications/devices/{device_id}", tag = "notifications",
    responses((status = OK, body = Answer<Removed>))
)]
pub async fn remove_device(
    State(store): State<Store>,
    caller: Caller,
    Path((id, device)): Path<(UserId, DeviceId)>,
) -> Result<Answer<Removed>> {
    let account = caller.must_own(id)?;
    // Looked up first, so that no text from a URL goes into a key.
    if book::get(&store, account).await?.devices.iter().any(|known| known.id() == device) {
        devices::remove(&store, account, &device).await?;
    }
    Ok(Answer::of(Removed { removed: true }))
}

/// The token in its one spelling, so that a device cannot have two owners.
fn check_token(platform: Platform, token: String) -> Result<String> {
    let (token, is_digit, digits): (_, fn(&u8) -> bool, _) = match platform {
        Platform::Apns => (token.to_ascii_lowercase(), u8::is_ascii_hexdigit, "hexadecimal digits"),
        Platform::Fcm => (token, u8::is_ascii_graphic, "visible ASCII characters"),
    };
    if (1..=LONGEST_TOKEN).contains(&token.len()) && token.as_bytes().iter().all(is_digit) {
        return Ok(token);
    }
    Err(Problem::invalid(format!("`token` must be 1 to {LONGEST_TOKEN} {digits}.")))
}
