//! Reads a JSON array one object at a time, so that it may be larger than memory.

use std::io::{self, BufRead, Read};

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::import::json::cause;
use crate::import::source::LONGEST_LINE;

/// Each with its line, or where several share one, its number. An error is the last.
pub fn elements(text: impl BufRead) -> impl Iterator<Item = (u64, Result<Box<RawValue>, String>)> {
    let (mut array, mut place) = (Some(Array { text, line: 1, is_open: false }), 0);
    std::iter::from_fn(move || {
        let reading = array.as_mut()?;
        let has_another = reading.skip_to_object();
        place = reading.line.max(place + 1);
        let element = has_another.and_then(|it| it.then(|| reading.object()).transpose()).transpose();
        array.take_if(|_| !matches!(element, Some(Ok(_))));
        Some((
            place,
            element?.map_err(|error| format!("the JSON array cannot be read from here on: {error}")),
        ))
    })
}

struct Array<Text> {
    text: Text,
    line: u64,
    is_open: bool,
}

impl<Text: BufRead> Array<Text> {
    /// False at the end. Several arrays in a row read as one.
    fn skip_to_object(&mut self) -> io::Result<bool> {
        loop {
            match self.text.fill_buf()?.first() {
                None if self.is_open => return Err(io::Error::other("it is cut short")),
                None => return Ok(false),
                Some(b'{') if self.is_open => return Ok(true),
                Some(b'[') if !self.is_open => self.is_open = true,
                Some(b']') => self.is_open = false,
                Some(b'\n') => self.line += 1,
                Some(b',' | b';' | b' ' | b'\t' | b'\r') => {}
                Some(_) => return Err(io::Error::other("an object was expected")),
            }
            self.text.consume(1);
        }
    }

    fn object(&mut self) -> io::Result<Box<RawValue>> {
        let mut limited = (&mut self.text).take(LONGEST_LINE as u64);
        let object = Box::<RawValue>::deserialize(&mut serde_json::Deserializer::from_reader(&mut limited));
        let object = object.map_err(|error| {
            io::Error::other(if limited.limit() == 0 {
                "a record is longer than 1 MB".into()
            } else {
                cause(&error)
            })
        })?;
        self.line += object.get().matches('\n').count() as u64;
        Ok(object)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(text: &str) -> Vec<Result<u64, u64>> {
        elements(text.as_bytes()).map(|(place, element)| element.map(|_| place).map_err(|_| place)).collect()
    }

    #[test]
    fn an_object_is_named_by_its_line_or_else_by_its_number() {
        assert_eq!(places("[\n {\n\"a\": \"]\"},\n\n {}\n]\n"), [Ok(2), Ok(5)]);
        assert_eq!(places("[{},{},{}]"), [Ok(1), Ok(2), Ok(3)]);
        assert_eq!(places("[]"), []);
    }

    #[test]
    fn an_array_that_is_cut_short_or_holds_something_else_ends_in_an_error() {
        for text in ["[{},\n{\"a\":", "[{},\n", "[{},\n7, {}]"] {
            assert_eq!(places(text), [Ok(1), Err(2)], "{text}");
        }
    }
}
