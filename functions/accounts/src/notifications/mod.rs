//! The inbox, and what an account says about being notified. The sending is `notify`'s.

mod contacts;
mod devices;
mod inbox;
mod notifying;
mod settings;
mod unsubscribe;

use flockline_api::{Problem, Result, Routes};
use flockline_model::outside::Channel;
use flockline_store::Store;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(inbox::list_notifications))
        .routes(routes!(inbox::mark_read))
        .routes(routes!(notifying::start_notifying))
        .routes(routes!(notifying::stop_notifying))
        .routes(routes!(settings::get_settings, settings::edit_settings))
        .routes(routes!(contacts::set_contact, contacts::remove_contact))
        .routes(routes!(contacts::confirm_contact))
        .routes(routes!(devices::register_device))
        .routes(routes!(devices::remove_device))
        .routes(routes!(unsubscribe::offer_to_unsubscribe, unsubscribe::unsubscribe))
}

fn must_be_on(store: &Store, channel: Channel) -> Result<()> {
    let parameter = match channel {
        Channel::Email => "EmailSender",
        Channel::Sms => "Sms",
        Channel::Push => "ApnsApplication or FcmApplication",
    };
    store.settings.channels.is_on(channel).then_some(()).ok_or_else(|| off(channel.name(), parameter))
}

fn off(channel: &str, parameter: &str) -> Problem {
    Problem::forbidden(format!("The {channel} channel is off. The operator turns it on with {parameter}."))
}
