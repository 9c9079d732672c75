//! `@ada` on another service is not the `@ada` here.

use flockline_model::EntityKind;
use flockline_text::{entities, weighted_length};

/// Each mention becomes `@ada@host`, which names no one here. Where that would make the text too long, it loses its `@`.
pub fn elsewhere(text: &str, host: &str, longest: usize) -> String {
    let with_hosts = rewritten(text, |name| format!("@{name}@{host}"));
    let bare = rewritten(text, str::to_owned);
    if weighted_length(&with_hosts) > longest && weighted_length(&bare) <= longest {
        bare
    } else {
        with_hosts
    }
}

fn rewritten(text: &str, spell: impl Fn(&str) -> String) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for mention in entities(text).iter().rev().filter(|entity| entity.kind == EntityKind::Mention) {
        characters.splice(mention.start..mention.end, spell(&mention.value(text)).chars());
    }
    characters.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_mention_is_left_whether_there_is_room_for_hosts_or_not() {
        let text = "hi @ada, .@Ben and ＠cy, not a@b.com or @di@example.org";
        let both = [280, 58].map(|longest| elsewhere(text, "x.com", longest));
        assert_eq!(both[0], "hi @ada@x.com, .@Ben@x.com and @cy@x.com, not a@b.com or @di@example.org");
        assert_eq!(both[1], "hi ada, .Ben and cy, not a@b.com or @di@example.org");
        assert!(both.iter().flat_map(|text| entities(text)).all(|entity| entity.kind != EntityKind::Mention));
    }
}
