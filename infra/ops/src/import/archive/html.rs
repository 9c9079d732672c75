//! Mastodon's HTML as the text that was typed.

use html5gum::{Token, Tokenizer};
use reqwest::Url;

pub fn text_of(html: &str) -> String {
    let (mut text, mut link) = (String::new(), None::<(String, usize)>);
    for token in Tokenizer::new(html).flatten() {
        match token {
            Token::String(words) => text += &String::from_utf8_lossy(&words),
            Token::StartTag(tag) if *tag.name == b"br" => text.push('\n'),
            Token::StartTag(tag) if *tag.name == b"a" => {
                link = tag
                    .attributes
                    .get(&b"href"[..])
                    .map(|href| (String::from_utf8_lossy(href).into_owned(), text.len()));
            }
            Token::EndTag(tag) if *tag.name == b"a" => {
                if let Some((href, start)) = link.take() {
                    let label = text.split_off(start);
                    text += &spelled(&label, href);
                }
            }
            Token::EndTag(tag) if [&b"p"[..], b"li", b"blockquote"].contains(&tag.name.as_slice()) => {
                text += "\n\n"
            }
            _ => {}
        }
    }
    text.trim().into()
}

/// A link shows only part of its address, and a mention only the name.
fn spelled(label: &str, href: String) -> String {
    let host = Url::parse(&href).ok().and_then(|url| url.host_str().map(String::from));
    match (label.strip_prefix('@'), host) {
        (Some(name), Some(host)) if !name.contains('@') => format!("{label}@{host}"),
        (None, Some(_)) if !label.starts_with('#') => href,
        _ => label.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_mentions_tags_and_entities_come_back_as_they_were_typed() {
        let html = r#"<p><span class="h-card"><a href="https://owls.example/@ada" class="u-url mention">@<span>ada</span></a></span> 1 &lt; 2 &amp;amp; it&#39;s<br />so</p><p><a href="https://example.org/a?b=1&amp;c=2"><span class="invisible">https://</span><span class="ellipsis">example.org/a</span></a> <a href="https://owls.example/tags/owls" rel="tag">#<span>Owls</span></a></p>"#;
        assert_eq!(
            text_of(html),
            "@ada@owls.example 1 < 2 &amp; it's\nso\n\nhttps://example.org/a?b=1&c=2 #Owls"
        );
    }
}
