//! Sends one message, at most once.
//!
//! Neither SNS nor SES can recognise a repeat. So a message is claimed before it is sent, and the claim is
//! given back only if the service says that it was too busy to take it.

use flockline_engine::read::Reader;
use flockline_model::contacts::{Address, Contact, Destination, Device, Medium};
use flockline_model::visibility::Viewer;
use flockline_model::{Notification, UserId};
use flockline_store::Result;
use flockline_store::notifications::{address_book, contacts, devices, inbox};

use crate::Notify;
use crate::carrier::{Cause, Failure};
use crate::deliver::may_notify;
use crate::message::Message;

pub async fn notification(
    notify: &Notify,
    account: UserId,
    notification: &Notification,
    to: &Destination,
) -> Result<()> {
    // The job may have waited through an unsubscription, a block or a deletion, so all is judged again.
    let Notify { store, carrier, api_url } = notify;
    let address_book = address_book::get(store, account).await?;
    let addresses = address_book.addresses_for(notification.kind, &store.settings.channels);
    let Some(address) = addresses.into_iter().find(|it| it.destination() == *to) else { return Ok(()) };
    let viewer = Viewer { id: Some(account), country: address.country().map(str::to_owned) };
    let mut reader = Reader::strong(store, &viewer);
    if !may_notify(&mut reader, account, notification).await? {
        return Ok(());
    }
    let message = Message::about(notification, &reader.facts);

    let claim = inbox::claim(store, account, notification, to);
    let outcome = match address {
        Address::Contact(contact) => {
            if !claim.await? {
                return Ok(());
            }
            let link = format!("{api_url}/2/users/{account}/notifications/unsubscribe/{}", contact.secret);
            write_to(notify, contact, &message, Some(&link)).await
        }
        Address::Device(device) => {
            // This comes before the claim, since it is safe to try again.
            let Some(endpoint) = endpoint(notify, account, device).await? else { return Ok(()) };
            if !claim.await? {
                return Ok(());
            }
            let outcome = carrier.push(&endpoint, message.push(device.platform, notification)).await;
            if outcome.as_ref().is_err_and(|failure| failure.cause == Cause::DeviceDisabled) {
                return devices::retire(store, account, device).await;
            }
            outcome
        }
    };
    conclude(outcome, inbox::release(store, account, notification, to)).await
}

pub async fn code(notify: &Notify, account: UserId, medium: Medium) -> Result<()> {
    let Some(contact) = contacts::claim_code(&notify.store, account, medium).await? else { return Ok(()) };
    let Some(code) = &contact.code else { return Ok(()) };
    let outcome = write_to(notify, &contact, &Message::code(code), None).await;
    conclude(outcome, contacts::release_code(&notify.store, account, medium, code)).await
}

async fn write_to(
    Notify { store, carrier, .. }: &Notify,
    contact: &Contact,
    message: &Message,
    unsubscribe: Option<&str>,
) -> Result<(), Failure> {
    let channels = &store.settings.channels;
    match (contact.medium, &channels.email_sender) {
        (Medium::Email, Some(from)) => {
            carrier.email(from, &contact.address, message.email(unsubscribe)).await
        }
        (Medium::Sms, _) if channels.sms => carrier.text(&contact.address, message.sms()).await,
        _ => Ok(()),
    }
}

/// `None` if SNS refuses the device's token for good.
async fn endpoint(
    Notify { store, carrier, .. }: &Notify,
    account: UserId,
    device: &Device,
) -> Result<Option<String>> {
    if let Some(endpoint) = &device.endpoint {
        return Ok(Some(endpoint.clone()));
    }
    let application = store.settings.channels.application(device.platform).unwrap_or_default();
    let endpoint = match carrier.enrol(application, &device.token).await {
        Err(Failure { operation, code, .. }) if code == "InvalidParameter" => {
            tracing::error!(operation, code, "a message is given up");
            return Ok(None);
        }
        endpoint => endpoint?,
    };
    devices::remember_endpoint(store, account, device, &endpoint).await?;
    Ok(Some(endpoint))
}

async fn conclude(outcome: Result<(), Failure>, release: impl Future<Output = Result<()>>) -> Result<()> {
    match outcome {
        Ok(()) => Ok(()),
        Err(failure) if failure.cause == Cause::Throttled => release.await.and(Err(failure.into())),
        Err(Failure { operation, code, .. }) => {
            tracing::error!(operation, code, "a message is given up");
            Ok(())
        }
    }
}
