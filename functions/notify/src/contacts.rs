//! Email and SMS: how much may go out in a day, and which addresses take no more.

use flockline_model::contacts::{AddressId, Contact, Medium, mailbox};
use flockline_model::{Facts, Notification, NotificationKind, UserId};
use flockline_store::limits::Quota;
use flockline_store::notifications::{address_book, contacts, suppressions};
use flockline_store::{Result, Store};

use crate::Notify;
use crate::carrier::Failure;
use crate::message::Message;

#[derive(Clone, Copy)]
pub struct DailyCaps {
    pub texts: u32,
    pub emails: u32,
}

impl DailyCaps {
    /// A message counts towards its address, its recipient and the one who caused it. People go by their subjects,
    /// which outlast their accounts.
    pub fn quota(
        self,
        store: &Store,
        (recipient, contact): (UserId, &Contact),
        notification: &Notification,
        facts: &Facts,
    ) -> Quota {
        let channel = contact.medium.channel().name();
        let person = |role, id| facts.account(id).map(|it| format!("{channel} {role} {}", it.subject));
        let was_asked_for = matches!(notification.kind, NotificationKind::Tweet | NotificationKind::App);
        let names = [
            Some(format!("{channel} at {}", mailbox(&contact.address))),
            person("to", recipient),
            person("about", notification.actor).filter(|_| !was_asked_for),
        ];
        let most = match contact.medium {
            Medium::Email => self.emails,
            Medium::Sms => self.texts,
        };
        Quota::daily(store, &Vec::from_iter(names.into_iter().flatten()), most)
    }
}

pub async fn write_to(
    Notify { store, carrier, .. }: &Notify,
    (account, contact): (UserId, &Contact),
    message: &Message,
    unsubscribe: Option<&str>,
) -> Result<(), Failure> {
    let channels = &store.settings.channels;
    match (contact.medium, &channels.email_sender) {
        (Medium::Email, Some(from)) => {
            carrier.email(from, (account, &contact.address), message.email(unsubscribe)).await
        }
        (Medium::Sms, _) if channels.sms => carrier.text(&contact.address, message.sms()).await,
        _ => Ok(()),
    }
}

/// Any other account that has the address loses it when it is next due a message.
pub async fn suppress(store: &Store, account: UserId, address: &AddressId) -> Result<()> {
    suppressions::add(store, address).await?;
    retire_if_suppressed(store, account, address_book::get(store, account).await?.contact(Medium::Email))
        .await
        .map(drop)
}

/// True if the contact takes no more mail.
pub async fn retire_if_suppressed(store: &Store, account: UserId, contact: Option<&Contact>) -> Result<bool> {
    let Some(contact) = contact.filter(|contact| contact.medium == Medium::Email) else { return Ok(false) };
    let is_suppressed = suppressions::has(store, &AddressId::of(&contact.address)).await?;
    if is_suppressed {
        contacts::retire(store, account, contact).await?;
    }
    Ok(is_suppressed)
}
