//! Turns what a file has under a key into the JSON that a clean file would have there.

use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::input::{Cell, Fault};
use super::rewritten;
use super::time::Times;
use super::vocabulary::{Holds, Key};

/// What Postgres and MySQL write for nothing.
const NULLS: [&str; 3] = ["", r"\N", "NULL"];

impl Cell {
    /// A string's content, or a number as it was written. `None` for null, and for anything that is not one value.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()).filter(|text| !NULLS.contains(&text.trim())),
            Self::Json(json) if json.get().starts_with(['{', '[', 'n']) => None,
            Self::Json(json) => {
                Some(serde_json::from_str(json.get()).unwrap_or_else(|_| json.get().to_owned()))
                    .filter(|it| !it.is_empty())
            }
        }
    }

    pub fn is_null_word(&self) -> bool {
        matches!(self, Self::Text(text) if text == "NULL")
    }

    /// For `custom`, and for guessing what an unused column means. A table's numbers and truths become JSON's.
    pub fn value(&self) -> Value {
        match (self, self.text()) {
            (Self::Json(json), _) => serde_json::from_str(json.get()).unwrap_or_default(),
            (Self::Text(_), None) => Value::Null,
            (Self::Text(_), Some(text)) => match serde_json::from_str(&text.to_ascii_lowercase()) {
                Ok(value @ Value::Bool(_)) => value,
                // A longer one is an id, and would lose digits in JavaScript. `1e5` is a code: tools write `1e+05`.
                Ok(Value::Number(number))
                    if number.as_f64().is_some_and(|it| it.abs() < 1e15)
                        && (!text.contains(['e', 'E']) || text.contains(['+', '-'])) =>
                {
                    number.into()
                }
                _ => text.into(),
            },
        }
    }

    /// `None` if it is empty. JSON that is of the wrong type is passed on, for its reader to refuse.
    pub fn under(self, key: &Key, times: &Times) -> Result<Option<Box<RawValue>>, Fault> {
        let is_json_string = matches!(&self, Self::Json(json) if json.get().starts_with('"'));
        let bad = |text: &str, expected| Fault::Record(format!("{}: `{text}` is not {expected}", key.name));
        let value = match (key.holds, self.text(), self) {
            (Holds::Reference, Some(id), _) if !is_json_string => whole(id.trim())?.into(),
            (Holds::Flag, Some(text), _) => flag(&text).ok_or_else(|| bad(&text, "true or false"))?.into(),
            (Holds::Time, Some(text), _) => times.parse(text.trim())?.to_string().into(),
            (Holds::Media, Some(url), _) if !url.trim().starts_with(['[', '{']) => {
                json!([{"type": "photo", "url": url.trim()}])
            }
            // SQLite and every table keep JSON as text.
            (Holds::Object | Holds::Media, Some(text), _) => {
                return RawValue::from_string(text.trim().into()).map(Some).map_err(|_| bad(&text, "JSON"));
            }
            (Holds::Text, Some(text), _) => text.into(),
            (Holds::Flag | Holds::Object | Holds::Media, None, Self::Json(json)) if json.get() == r#""""# => {
                return Ok(None);
            }
            (_, _, Self::Json(json)) => return Ok(Some(json)),
            (_, Some(text), Self::Text(_)) => text.trim().into(),
            (_, None, Self::Text(_)) => return Ok(None),
        };
        to_raw_value::<Value>(&value).map(Some).map_err(|error| Fault::Record(error.to_string()))
    }
}

/// pandas writes `7.0` in a column that has gaps. That loses nothing while the number is short.
fn whole(id: &str) -> Result<&str, Fault> {
    match id
        .strip_suffix(".0")
        .filter(|digits| rewritten::is_number(digits) && digits.len() <= rewritten::DIGITS_KEPT)
    {
        Some(digits) => Ok(digits),
        None if rewritten::is_formatted_number(id) => {
            Err(Fault::file("a rewritten id", format!("`{id}` {}", rewritten::FORMATTED)))
        }
        None => Ok(id),
    }
}

pub fn flag(text: &str) -> Option<bool> {
    match &*text.trim().to_lowercase() {
        "true" | "t" | "yes" | "y" | "1" | "1.0" => Some(true),
        "false" | "f" | "no" | "n" | "0" | "0.0" => Some(false),
        _ => None,
    }
}
