use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::json;

/// The app's own name for a user: the `sub` of that user's tokens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Subject(String);

impl Subject {
    /// Checked here because a header would lose outer spaces, and so name someone else.
    pub fn new(text: String) -> Result<Self, String> {
        if !(1..=255).contains(&text.len()) {
            Err(format!("a subject has 1 to 255 bytes, not {}", text.len()))
        } else if text.contains(char::is_control) || text.trim() != text {
            Err(format!("the subject {text:?} has control characters or outer spaces"))
        } else {
            Ok(Self(text))
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn as_username(&self) -> Option<&str> {
        flockline_model::is_valid_username(&self.0).then_some(&self.0)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}`", self.0)
    }
}

impl<'de> Deserialize<'de> for Subject {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(json::optional_text(deserializer)?.unwrap_or_default()).map_err(de::Error::custom)
    }
}

pub fn optional_subject<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Subject>, D::Error> {
    json::optional(deserializer, Subject::new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subject_must_survive_a_header() {
        for text in ["", " ada", "ada ", "a\tb", &"é".repeat(128)] {
            assert!(Subject::new(text.into()).is_err(), "{text:?}");
        }
    }

    #[test]
    fn only_some_subjects_make_usernames() {
        for (text, is_username) in
            [("Ada_1815", true), ("zoë", false), ("auth0|7", false), ("sixteen_letters_", false)]
        {
            assert_eq!(Subject::new(text.into()).unwrap().as_username().is_some(), is_username, "{text}");
        }
    }
}
