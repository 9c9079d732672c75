//! The download as one page. It runs no script and fetches nothing.

use flockline_model::{AccountCounts, MediaKind, TweetCounts};
use html_escape::encode_quoted_attribute as escaped;
use itertools::Itertools;

use super::gather::{Download, Item, Liked, Post};

const HEAD: &str = r#"<!DOCTYPE html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file:; media-src 'self' file:; style-src 'unsafe-inline'">
<style>
body { font: 1rem/1.5 system-ui; max-width: 40rem; margin: 2rem auto; padding: 0 1rem; color-scheme: light dark }
article { border-top: 1px solid #8886; padding: .5rem 0 }
p { white-space: pre-wrap; overflow-wrap: anywhere }
img, video { max-width: 100% }
header img { width: 5rem }
</style>"#;
const TIME: &str = "%Y-%m-%d %H:%M UTC";

pub fn of(download: &Download) -> String {
    let [name, username, description] =
        [&download.name, &download.username, &download.description].map(escaped);
    let picture = download
        .picture
        .as_ref()
        .map(|file| format!(r#"<img src="{}" alt="">"#, escaped(file)))
        .unwrap_or_default();
    let AccountCounts { followers, following, tweets, likes } = download.counts;
    let names = |names: &[String]| names.iter().map(|name| format!("@{}", escaped(name))).join(", ");
    format!(
        "{HEAD}\n<title>@{username}</title>\n\
         <header>{picture}<h1>{name} (@{username})</h1><p dir=\"auto\">{description}</p></header>\n\
         <h2>Posts ({tweets})</h2>\n{}\n<h2>Likes ({likes})</h2>\n{}\n\
         <h2>Following ({following})</h2>\n<p>{}</p>\n<h2>Followers ({followers})</h2>\n<p>{}</p>\n",
        download.posts.iter().map(post).join("\n"),
        download.likes.iter().map(like).join("\n"),
        names(&download.following),
        names(&download.followers),
    )
}

fn post(post: &Post) -> String {
    let links =
        [("in reply to", post.in_reply_to), ("quoting", post.quote_of), ("a retweet of", post.retweet_of)];
    let links = links
        .iter()
        .filter_map(|(how, other)| other.map(|id| format!(r##", {how} <a href="#{id}">{id}</a>"##)))
        .join("");
    let poll = post
        .poll
        .iter()
        .flatten()
        .map(|(label, votes)| format!("<p>{}: {votes}</p>", escaped(label)))
        .join("");
    let TweetCounts { likes, retweets, replies, quotes } = post.counts;
    format!(
        r#"<article id="{}"><small>{}{links}</small><p dir="auto">{}</p>{}{poll}<small>Likes: {likes}. Retweets: {retweets}. Replies: {replies}. Quotes: {quotes}.</small></article>"#,
        post.id,
        post.created_at.strftime(TIME),
        escaped(&post.text),
        post.media.iter().map(item).join(""),
    )
}

fn item(Item { kind, file, url, alt_text }: &Item) -> String {
    let [alt_text, url] = [alt_text, url].map(|text| escaped(text.as_deref().unwrap_or_default()));
    match (kind, file.as_ref().map(escaped)) {
        (MediaKind::Video, Some(file)) => format!(r#"<video controls src="{file}"></video>"#),
        (_, Some(file)) => format!(r#"<img loading="lazy" src="{file}" alt="{alt_text}">"#),
        (_, None) => format!("<p>{url} {alt_text}</p>"),
    }
}

fn like(Liked { id, liked_at, author, text }: &Liked) -> String {
    let said = author
        .as_ref()
        .zip(text.as_ref())
        .map(|(author, text)| format!("@{}: {}", escaped(author), escaped(text)));
    let said = said.unwrap_or_else(|| format!("Post {id} is no longer available."));
    format!(r#"<article><small>{}</small><p dir="auto">{said}</p></article>"#, liked_at.strftime(TIME))
}
