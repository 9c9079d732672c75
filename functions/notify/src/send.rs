//! Sends one message, at most once.
//!
//! Neither SNS nor SES can recognise a repeat. So a message is claimed before it is sent, and the claim is
//! given back only if the service says that it did not take it.

use flockline_engine::read::Reader;
use flockline_model::contacts::{Address, Destination, Device, Medium};
use flockline_model::visibility::Viewer;
use flockline_model::{Fact, Notification, UserId};
use flockline_store::Result;
use flockline_store::notifications::{Claim, address_book, contacts, devices, inbox};

use crate::Notify;
use crate::carrier::{Cause, Failure};
use crate::contacts::{retire_if_suppressed, write_to};
use crate::deliver::may_notify;
use crate::devices::enrol;
use crate::message::Message;

pub async fn notification(
    notify: &Notify,
    account: UserId,
    notification: &Notification,
    to: &Destination,
) -> Result<()> {
    // The job may have waited through an unsubscription, a block or a deletion, so all is judged again.
    let Notify { store, api_url, caps, .. } = notify;
    let address_book = address_book::get(store, account).await?;
    let addresses = address_book.addresses_for(notification.kind, &store.settings.channels);
    let Some(address) = addresses.into_iter().find(|it| it.destination() == *to) else { return Ok(()) };
    let viewer = Viewer { id: Some(account), country: address.country().map(str::to_owned) };
    let mut reader = Reader::strong(store, &viewer);
    reader.doubt(notification.editable_tweet().map(Fact::Tweet));
    if !may_notify(&mut reader, account, notification).await? {
        return Ok(());
    }
    let message = match inbox::customs(store, account, &[*notification]).await?.remove(&notification.id) {
        Some(custom) => Message::from_the_app(custom),
        None => Message::about(notification, &reader.facts),
    };
    let claim = Claim::new(account, notification, to);

    match address {
        Address::Contact(contact) => {
            let claim = claim.within(caps.quota(store, (account, contact), notification, &reader.facts));
            if retire_if_suppressed(store, account, Some(contact)).await? || !claim.take(store).await? {
                return Ok(());
            }
            let link = format!("{api_url}/2/users/{account}/notifications/unsubscribe/{}", contact.secret);
            conclude(write_to(notify, (account, contact), &message, Some(&link)).await, claim.release(store))
                .await
        }
        Address::Device(device) => {
            push(notify, account, device.clone(), &message.push(device.platform, notification), &claim).await
        }
    }
}

/// It goes round a second time only if the endpoint that the device remembered has been deleted.
async fn push(
    notify: &Notify,
    account: UserId,
    mut device: Device,
    payloads: &str,
    claim: &Claim,
) -> Result<()> {
    let Notify { store, carrier, .. } = notify;
    loop {
        // Enrolling comes before the claim, since it is safe to try again.
        let (endpoint, was_remembered) = match device.endpoint.take() {
            Some(endpoint) => (Some(endpoint), true),
            None => (enrol(notify, account, &device).await?, false),
        };
        let Some(endpoint) = endpoint else { return Ok(()) };
        if !claim.take(store).await? {
            return Ok(());
        }
        match carrier.push(&endpoint, payloads).await {
            Err(Failure { cause: Cause::DeviceDisabled, .. }) => {
                return devices::retire(store, account, &device).await;
            }
            Err(Failure { cause: Cause::UnknownTarget, .. }) if was_remembered => {
                claim.release(store).await?
            }
            outcome => return conclude(outcome, claim.release(store)).await,
        }
    }
}

pub async fn code(notify: &Notify, account: UserId, medium: Medium) -> Result<()> {
    let store = &notify.store;
    // Before the claim, so that a failure here loses no code.
    if retire_if_suppressed(store, account, address_book::get(store, account).await?.contact(medium)).await? {
        return Ok(());
    }
    let Some(contact) = contacts::claim_code(store, account, medium).await? else { return Ok(()) };
    let Some(code) = &contact.code else { return Ok(()) };
    let outcome = write_to(notify, (account, &contact), &Message::code(code), None).await;
    conclude(outcome, contacts::release_code(store, account, medium, code)).await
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
