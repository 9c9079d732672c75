//! A channel can be used only if the operator has turned it on.

use flockline_model::contacts::{Channel, Platform};
use flockline_store::Store;

use crate::{Refusal, Result};

pub fn must_be_on(store: &Store, channel: Channel) -> Result<()> {
    let parameter = match channel {
        Channel::Email => "EmailSender",
        Channel::Sms => "Sms",
        Channel::Push => "ApnsApplication or FcmApplication",
    };
    let is_on = store.settings.channels.is_on(channel);
    is_on.then_some(()).ok_or(Refusal::ChannelOff { channel: channel.name(), parameter })
}

pub fn must_reach(store: &Store, platform: Platform) -> Result<()> {
    let (channel, parameter) = match platform {
        Platform::Apns => ("apns", "ApnsApplication"),
        Platform::Fcm => ("fcm", "FcmApplication"),
    };
    store.settings.channels.application(platform).map(drop).ok_or(Refusal::ChannelOff { channel, parameter })
}
