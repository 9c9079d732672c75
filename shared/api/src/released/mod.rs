//! Public paths of earlier releases, from before the engine. Nothing in the project uses them.

#![allow(deprecated, reason = "these are the deprecated items")]

mod caller;
mod query;
mod reading;

pub use caller::Caller;
pub use query::Exclude;
pub use reading::{ListSource, Page, Reader, Source};

#[deprecated(note = "use `flockline_engine::check`")]
pub mod check {
    use flockline_engine::check;

    macro_rules! with_problems {
        ($($name:ident($($argument:ident: $type:ty),*) -> $value:ty;)*) => {$(
            pub fn $name($($argument: $type),*) -> crate::Result<$value> {
                Ok(check::$name($($argument),*)?)
            }
        )*};
    }

    with_problems! {
        key(what: &str, key: &str) -> String;
        subject(subject: &str) -> String;
        length(what: &str, text: &str, most: usize) -> ();
        web_url(what: &str, url: &str) -> ();
        email_address(what: &str, address: &str) -> ();
        phone_number(what: &str, number: &str) -> ();
        custom(custom: &serde_json::value::RawValue) -> String;
    }
}
