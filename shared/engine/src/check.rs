//! Limits on the values that several use cases take. `what` names the value in the error.

use flockline_model::{Settings, TweetId};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use serde_json::value::RawValue;
use url::Url;

use crate::Invalid;

type Result<T> = std::result::Result<T, Invalid>;

/// How far an importer's clock may be ahead of ours.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(1);
const LONGEST_EMAIL_ADDRESS: usize = 254;
const LONGEST_KEY: usize = 255;
const LONGEST_URL: usize = 2048;

/// Text that goes into an item's key, where DynamoDB counts bytes.
pub fn key(what: &str, key: &str) -> Result<String> {
    if !(1..=LONGEST_KEY).contains(&key.len()) || key.contains(char::is_control) {
        return Err(Invalid::Key { what: what.into(), most: LONGEST_KEY });
    }
    Ok(key.to_owned())
}

pub fn subject(subject: &str) -> Result<String> {
    key("The subject", subject)
}

pub fn length(what: &str, text: &str, most: usize) -> Result<()> {
    match text.chars().count() {
        length if length > most => Err(Invalid::TooLong { what: what.into(), length, most }),
        _ => Ok(()),
    }
}

/// One line that is not blank, without the space around it.
pub fn title(what: &str, text: &str, most: usize) -> Result<String> {
    let text = text.trim();
    if flockline_text::is_blank(text) || text.contains(char::is_control) {
        return Err(Invalid::Title { what: what.into() });
    }
    length(what, text, most).map(|()| text.into())
}

/// When something that is imported happened, if that is said.
pub fn past(time: Option<Timestamp>, now: Timestamp) -> Result<()> {
    let is_outside = |time| time < TweetId::MIN.time() || time > now + CLOCK_SKEW;
    if time.is_some_and(is_outside) { Err(Invalid::CreatedAt) } else { Ok(()) }
}

/// Clients put these URLs into pages, so no other scheme is taken.
pub fn web_url(what: &str, url: &str) -> Result<()> {
    let plain = url.len() <= LONGEST_URL && !url.contains(|c: char| c.is_control() || c.is_whitespace());
    if plain && Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
        return Ok(());
    }
    Err(Invalid::Url { what: what.into(), most: LONGEST_URL })
}

/// Stricter than the RFC: without quotes, commas or encoded words, it can only be read as one mailbox.
pub fn email_address(what: &str, address: &str) -> Result<()> {
    let is_dotted = |text: &str, signs: &str| {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || signs.contains(c);
        text.split('.').all(|word| !word.is_empty() && word.chars().all(is_plain))
    };
    let is_valid =
        |(name, host): (&str, &str)| is_dotted(name, "_+-'") && is_dotted(host, "-") && host.contains('.');
    if address.len() <= LONGEST_EMAIL_ADDRESS && address.split_once('@').is_some_and(is_valid) {
        return Ok(());
    }
    Err(Invalid::EmailAddress { what: what.into() })
}

pub fn phone_number(what: &str, number: &str) -> Result<()> {
    match number.as_bytes() {
        [b'+', b'1'..=b'9', rest @ ..]
            if (6..15).contains(&rest.len()) && rest.iter().all(u8::is_ascii_digit) =>
        {
            Ok(())
        }
        _ => Err(Invalid::PhoneNumber { what: what.into() }),
    }
}

/// [`custom_within`] the usual size.
pub fn custom(custom: &RawValue) -> Result<String> {
    custom_within(custom, Settings::USUAL_CUSTOM_BYTES)
}

/// What is to take the place of a `custom`. The empty object clears it.
pub fn new_custom(custom: &RawValue, most: usize) -> Result<Option<String>> {
    let is_empty = |json: &String| json.split_whitespace().collect::<String>() == "{}";
    Ok(Some(custom_within(custom, most)?).filter(|json| !is_empty(json)))
}

/// The app's own object as it was sent, so that large numbers survive, or compacted if only that fits.
pub fn custom_within(custom: &RawValue, most: usize) -> Result<String> {
    let compact = match serde_json::from_str(custom.get()) {
        Ok(object @ Value::Object(_)) => object.to_string(),
        Ok(_) => return Err(Invalid::CustomNotAnObject),
        Err(error) => return Err(Invalid::CustomMalformed(error)),
    };
    let size = compact.len();
    [custom.get().to_owned(), compact]
        .into_iter()
        .find(|json| json.len() <= most)
        .ok_or(Invalid::CustomTooLarge { size, most })
}
