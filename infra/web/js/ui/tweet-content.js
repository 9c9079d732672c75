// A tweet without its buttons, which is all that a quotation or the composer shows of it.

/** @import { Post } from "../api/posts.js" */
import { referenced } from "../api/posts.js";
import { handle, lockMark, nameLink } from "./account.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { place } from "./text.js";
import { ago } from "./time.js";
import { tweetBody } from "./tweet-body.js";

/** @param {Post} post */
export function quotedCard(post) {
  const poll = post.poll && h("p", "row faint", icon("bars"), "A poll");
  const card = h(
    "div",
    { className: "quoted", onclick: openOnClick(post.tweet.id) },
    ...tweetContent(post),
    poll,
  );
  card.dataset.quotes = post.tweet.id;
  return card;
}

export function missingQuote() {
  return h("p", "quoted faint", "The quoted tweet is not available.");
}

/** @param {Post} post */
export function tweetContent(post) {
  const { tweet, author, repliedTo } = post;
  const when = h("a", { className: "when faint", href: place.tweet(tweet.id) }, ago(tweet.created_at));
  return [
    h("div", "byline", nameLink(author), lockMark(author), handle(author), when),
    tweet.in_reply_to_user_id &&
      h("p", "faint", repliedTo ? `Replying to @${repliedTo.username}` : "Replying"),
    tweetBody(post),
  ];
}

/** @param {Post} post */
export function quotation({ tweet, quoted, retweeter }) {
  const id = referenced(tweet, "quoted");
  if (quoted) return quotedCard(quoted);
  if (!id) return undefined;
  return retweeter
    ? h("a", { className: "quoted", href: place.tweet(id) }, "Open the quoted tweet")
    : missingQuote();
}

/** @param {string} id */
export function openOnClick(id) {
  return (/** @type {MouseEvent} */ event) => {
    event.stopPropagation();
    const isControl = event
      .composedPath()
      .some((it) => it instanceof Element && it.matches("a, button, details, video"));
    if (!isControl && !String(getSelection())) location.hash = place.tweet(id);
  };
}
