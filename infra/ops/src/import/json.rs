//! Reads a line of JSON as databases export it.

use std::fmt::Display;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

pub fn parse<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    let syntax = serde_json::from_str::<&RawValue>(line);
    let object =
        syntax.map_err(|error| format!("not JSON: {} at column {}", cause(&error), error.column()))?;
    // Serde would fill the fields from an array, by position.
    if !object.get().starts_with('{') {
        return Err("expected one JSON object on each line".into());
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(line))
        .map_err(|error| cause(&error))
}

/// Serde's "at line 1" would contradict the line of the file.
pub fn cause(error: &impl Display) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned()
}

/// A string, or a whole number as it was written, however long. `null` and `""` both mean none.
pub fn optional_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let json = <&RawValue>::deserialize(deserializer)?.get();
    if json.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        // An id that has been through a float may have lost digits, and `7.0` would not be the subject `7`.
        if json.contains(['.', 'e', 'E']) {
            return Err(de::Error::custom(format_args!("write {json} as a whole number or a string")));
        }
        return Ok(Some(json.to_owned()));
    }
    let text: Option<String> =
        serde_json::from_str(json).map_err(|error| de::Error::custom(cause(&error)))?;
    Ok(text.filter(|text| !text.is_empty()))
}

pub fn required_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    optional_text(deserializer)?.ok_or_else(|| de::Error::custom("it is empty"))
}

/// [`optional_text`], passed through `parse`.
pub fn optional<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    parse: impl FnOnce(String) -> Result<T, String>,
) -> Result<Option<T>, D::Error> {
    optional_text(deserializer)?.map(parse).transpose().map_err(de::Error::custom)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    struct Row {
        #[serde(deserialize_with = "optional_text")]
        id: Option<String>,
    }

    #[test]
    fn a_number_is_read_as_its_text() {
        let id = |line| parse::<Row>(line).unwrap().id;
        assert_eq!(
            id(r#"{"id": 123456789012345678901234567890}"#).unwrap(),
            "123456789012345678901234567890"
        );
        assert_eq!(id(r#"{"id": "zo\u00eb"}"#).unwrap(), "zoë");
        assert_eq!([id(r#"{"id": null}"#), id(r#"{"id": ""}"#)], [None, None]);
    }

    #[test]
    fn a_fault_names_its_field_or_column() {
        let fault = |line| parse::<Row>(line).unwrap_err();
        assert_eq!(fault(r#"{"id": true}"#), "id: invalid type: boolean `true`, expected a string");
        assert_eq!(fault(r#"{"ID": 1}"#), "missing field `id`");
        assert_eq!(fault(r#"{"id": 1} {"id": 2}"#), "not JSON: trailing characters at column 11");
        assert_eq!(fault(r#"{"id": 7.0}"#), "id: write 7.0 as a whole number or a string");
        assert_eq!(fault("[1]"), "expected one JSON object on each line");
    }
}
