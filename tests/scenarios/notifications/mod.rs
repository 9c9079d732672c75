//! The inbox, and the channels that notifications go out on.

mod bounces;
mod caps;
mod contacts;
mod custom;
mod devices;
mod endpoints;
mod events;
mod failures;
mod groups;
mod inbox;
mod messages;
mod notifying;
mod wiring;

pub const ALL_CHANNELS: &[(&str, &str)] = &[
    ("EmailSender", "flock@example.com"),
    ("Sms", "on"),
    ("ApnsApplication", "arn:aws:sns:us-east-1:000000000000:app/APNS/flock"),
    ("FcmApplication", "arn:aws:sns:us-east-1:000000000000:app/GCM/flock"),
];
