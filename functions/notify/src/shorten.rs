//! Cuts text to what a channel carries.

use unicode_segmentation::UnicodeSegmentation;

/// Not `…`, which would take an SMS out of the GSM alphabet.
const ELLIPSIS: &str = "...";
/// What the GSM alphabet has beyond most of ASCII.
const GSM_EXTRAS: &str = "\n\r£¥èéùìòÇØøÅåΔΦΓΛΩΠΨΣΘΞÆæßÉ¤¡ÄÖÑÜ§¿äöñüà";
const GSM_ESCAPED: &str = "^{}\\[~]|€";

/// As much of `text` as `fits`, cut between graphemes.
pub fn shorten(text: &str, fits: impl Fn(&str) -> bool) -> String {
    if fits(text) {
        return text.to_owned();
    }
    let cuts = text.grapheme_indices(true).map(|(end, _)| format!("{}{ELLIPSIS}", &text[..end]));
    cuts.take_while(|cut| fits(cut)).last().unwrap_or_default()
}

/// Each part of an SMS is billed. One character outside the GSM alphabet shrinks a part from 160 to 70.
pub fn fits_one_sms(text: &str) -> bool {
    match text.chars().map(septets).sum::<Option<usize>>() {
        Some(septets) => septets <= 160,
        None => text.encode_utf16().count() <= 70,
    }
}

fn septets(character: char) -> Option<usize> {
    match character {
        _ if GSM_ESCAPED.contains(character) => Some(2),
        '`' => None,
        ' '..='~' => Some(1),
        _ => GSM_EXTRAS.contains(character).then_some(1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_sms_is_cut_by_its_encoding() {
        for (character, whole, kept) in [("é", 160, 157), ("€", 80, 78), ("東", 70, 67), ("🇫🇷", 17, 16)]
        {
            let sms = |count| shorten(&character.repeat(count), fits_one_sms);
            assert_eq!(sms(whole), character.repeat(whole));
            assert_eq!(sms(whole + 1), character.repeat(kept) + "...");
        }
    }

    #[test]
    fn a_late_emoji_is_dropped_rather_than_the_words_before_it() {
        let words = "a".repeat(100);
        assert_eq!(shorten(&format!("{words}🎉"), fits_one_sms), words + "...");
    }
}
