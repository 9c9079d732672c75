//! Where a host name ends. Prose does not say, so the list of top-level domains has to.

use std::sync::LazyLock;

use icu_properties::props::GeneralCategoryGroup;
use idna::punycode;

use crate::characters::{is_accented_latin, is_in, is_invisible, leading, starts_with};

const LONGEST_LABEL: usize = 63;
const PUNYCODE_PREFIX: &str = "xn--";

/// The 150 or so top-level domains that are not ASCII, as people type them.
static INTERNATIONAL_TLDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    tld::TLD.iter().filter_map(|tld| punycode::decode_to_string(tld.strip_prefix(PUNYCODE_PREFIX)?)).collect()
});

/// The letters of a host that has no scheme. Any more, and it would swallow the Japanese before it.
pub fn is_latin(c: char) -> bool {
    c.is_ascii_alphanumeric() || is_accented_latin(c)
}

/// The letters of a host that follows a scheme.
pub fn is_international(c: char) -> bool {
    let separators = GeneralCategoryGroup::Punctuation
        .union(GeneralCategoryGroup::Separator)
        .union(GeneralCategoryGroup::Other);
    if c.is_ascii() { c.is_ascii_alphanumeric() } else { !is_in(separators, c) && !is_invisible(c) }
}

/// The length of the longest host that `text` starts with.
pub fn host(text: &[char], is_letter: fn(char) -> bool) -> Option<usize> {
    let mut longest = None;
    let mut rest = text;
    loop {
        let (label, after) = rest.split_at(leading(rest, |c| is_letter(c) || matches!(c, '-' | '_')));
        rest = match after {
            ['.', rest @ ..] if is_label(label) => rest,
            _ => return longest,
        };
        // Only a subdomain may hold an underscore.
        if !label.contains(&'_')
            && let Some(tld) = top_level_domain(rest)
        {
            longest = Some(text.len() - rest.len() + tld);
        }
    }
}

fn is_label(label: &[char]) -> bool {
    let is_edge = |c: Option<&char>| c.is_some_and(|c| !matches!(c, '-' | '_'));
    is_edge(label.first()) && is_edge(label.last()) && label.len() <= LONGEST_LABEL && can_be_encoded(label)
}

fn can_be_encoded(label: &[char]) -> bool {
    let fits = |encoded: String| PUNYCODE_PREFIX.len() + encoded.len() <= LONGEST_LABEL;
    label.iter().all(char::is_ascii)
        || (!starts_with(label, PUNYCODE_PREFIX) && punycode::encode(label).is_some_and(fits))
}

fn top_level_domain(text: &[char]) -> Option<usize> {
    let length = if text.first()?.is_ascii() { ascii_tld(text) } else { international_tld(text) }?;
    // `ada.dev@` and `ada.dev+news@` begin an address.
    let runs_on = text.get(length).is_some_and(|&c| is_latin(c) || matches!(c, '@' | '+' | '-'));
    (!runs_on).then_some(length)
}

fn ascii_tld(text: &[char]) -> Option<usize> {
    let name = &text[..leading(text, |c| c.is_ascii_alphanumeric() || c == '-')];
    tld::exist(&name.iter().map(char::to_ascii_lowercase).collect::<String>()).then_some(name.len())
}

fn international_tld(text: &[char]) -> Option<usize> {
    INTERNATIONAL_TLDS.iter().filter(|tld| starts_with(text, tld)).map(|tld| tld.chars().count()).max()
}
