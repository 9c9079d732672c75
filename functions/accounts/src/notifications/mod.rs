//! The inbox, and what an account says about being notified.

mod contacts;
mod custom;
mod devices;
mod inbox;
mod notifying;
mod settings;
mod unsubscribe;

use flockline_api::Routes;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(inbox::list_notifications, custom::send_notification))
        .routes(routes!(inbox::list_notification_groups))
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
