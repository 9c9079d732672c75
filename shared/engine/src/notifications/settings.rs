//! Which kinds of notification go out on which channel.

use std::collections::{BTreeMap, BTreeSet};

use flockline_model::contacts::{Channel, Choices, Device, Medium};
use flockline_model::{NotificationKind, UserId, token};
use flockline_store::Store;
use flockline_store::notifications::address_book;

use super::channels;
use super::contacts::ShownContact;
use crate::sockets;
use crate::use_case::{ChooseChannels, ReadNotificationSettings};
use crate::{Actor, Refusal, Result};

pub struct NotificationSettings {
    /// The kinds that are sent on each channel that is on.
    pub channels: BTreeMap<Channel, Vec<NotificationKind>>,
    /// Later kinds that are sent by default. They stand apart, since a client may not know their names.
    pub also_sent: BTreeMap<Channel, Vec<NotificationKind>>,
    pub contacts: Vec<ShownContact>,
    pub devices: Vec<Device>,
}

pub async fn read(actor: &Actor<ReadNotificationSettings>) -> Result<NotificationSettings> {
    settings_of(&actor.store, actor.account()?).await
}

/// A channel that is left out stays as it is.
pub async fn choose(actor: &Actor<ChooseChannels>, choices: Choices) -> Result<NotificationSettings> {
    let (store, account) = (&actor.store, actor.account()?);
    let mut wanted = choices.iter().filter(|(_, kinds)| !kinds.is_empty());
    wanted.try_for_each(|(channel, _)| channels::must_be_on(store, *channel))?;
    address_book::choose(store, account, &choices).await?;
    settings_of(store, account).await
}

/// Stops all email. It has no actor: the secret in an email's link stands in for a login.
pub async fn unsubscribe(store: &Store, account: UserId, secret: &str) -> Result<()> {
    let address_book = address_book::get(store, account).await?;
    // Comparing digests gives nothing away by its timing.
    let expected = address_book.contact(Medium::Email).map(|contact| token::digest::<32>(&contact.secret));
    if expected != Some(token::digest::<32>(secret)) {
        return Err(Refusal::UnknownLink);
    }
    if NotificationKind::ALL.into_iter().any(|kind| address_book.wants(Channel::Email, kind)) {
        // The write counts towards the allowance, and is made even if that is spent.
        let none = Choices::from([(Channel::Email, BTreeSet::new())]);
        address_book::choose(&sockets::charging(store, account), account, &none).await?;
    }
    Ok(())
}

async fn settings_of(store: &Store, account: UserId) -> Result<NotificationSettings> {
    let address_book = address_book::get(store, account).await?;
    let (mut channels, mut also_sent) = (BTreeMap::new(), BTreeMap::new());
    for channel in Channel::ALL.into_iter().filter(|channel| store.settings.channels.is_on(*channel)) {
        let sent = NotificationKind::ALL.into_iter().filter(|kind| address_book.wants(channel, *kind));
        let is_chosen = address_book.choices.contains_key(&channel);
        let (known, later): (_, Vec<_>) = sent.partition(|kind| is_chosen || *kind < NotificationKind::App);
        channels.insert(channel, known);
        also_sent.extend((!later.is_empty()).then_some((channel, later)));
    }
    Ok(NotificationSettings {
        channels,
        also_sent,
        contacts: address_book.contacts.iter().map(ShownContact::from).collect(),
        devices: address_book.devices,
    })
}
