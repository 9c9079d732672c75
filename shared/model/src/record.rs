//! A stored record says, beside each field, what becomes of it. Tombstones, erasure and exports follow from that,
//! and a field that does not say does not compile.

/// Implemented by [`record!`].
pub trait Stored: Default {
    /// The attributes that must not outlive a delete or an erasure.
    fn content_attributes() -> Vec<&'static str>;

    /// The record as an export holds it.
    #[must_use]
    fn without_derived(self) -> Self;
}

/// Declares a struct in which each field, stored under its own name, ends with its fate:
///
/// | Fate | In an export | After a delete or erasure |
/// |---|---|---|
/// | `Lasting` | kept | kept |
/// | `Content` | kept | removed |
/// | `Derived` | reset, and worked out again by a restore | kept |
/// | `Flattened` | as its own declaration says | the same |
macro_rules! record {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[$field_attribute:meta])* pub $field:ident: $type:ty => $fate:ident,)*
        }
    ) => {
        $(#[$attribute])*
        pub struct $name {
            $($(#[$field_attribute])* pub $field: $type,)*
        }

        impl $crate::Stored for $name {
            fn content_attributes() -> Vec<&'static str> {
                [$(record!(@attributes $fate $field: $type)),*].concat()
            }

            fn without_derived(self) -> Self {
                Self { $($field: record!(@exported $fate self.$field)),* }
            }
        }
    };
    (@attributes Lasting $field:ident: $type:ty) => { Vec::new() };
    (@attributes Derived $field:ident: $type:ty) => { Vec::new() };
    (@attributes Content $field:ident: $type:ty) => { vec![stringify!($field)] };
    (@attributes Flattened $field:ident: $type:ty) => { <$type as $crate::Stored>::content_attributes() };
    (@exported Derived $value:expr) => { Default::default() };
    (@exported Flattened $value:expr) => { $crate::Stored::without_derived($value) };
    (@exported $kept:ident $value:expr) => { $value };
}

pub(crate) use record;

#[cfg(test)]
mod tests {
    use serde::Serialize;
    use serde::de::DeserializeOwned;
    use serde_json::json;

    use super::*;
    use crate::{Account, Reach, Standing, Tweet};

    #[test]
    fn an_export_keeps_all_but_what_is_derived() {
        let mut account = Account { standing: Standing::Suspended, ..Account::default() };
        account.profile.name = "Ada".into();
        let mut famous = Account { reach: Reach::Celebrity, ..account.clone() };
        famous.counts.followers = 7;
        assert_eq!(famous.without_derived(), account);
    }

    /// Whatever field is added, it needs a default.
    #[test]
    fn an_item_with_only_the_oldest_fields_opens() {
        serde_json::from_value::<Tweet>(json!({"id": "1", "author": "2"})).unwrap();
        serde_json::from_value::<Account>(json!({"id": "1", "subject": "ada"})).unwrap();
    }

    /// A field that serde renames, or a `Content` that should be `Flattened`, would outlive its record.
    #[test]
    fn content_is_stored_under_the_names_that_are_removed() {
        fn check<R: Stored + Serialize + DeserializeOwned>() {
            for attribute in R::content_attributes() {
                let mut stored = json!(R::default());
                stored[attribute] = json!([[[0.5]]]);
                assert!(R::deserialize(stored).is_err(), "nothing is read from `{attribute}`");
            }
        }
        check::<Tweet>();
        check::<Account>();
    }
}
