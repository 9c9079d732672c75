// A tweet without its buttons, which is all that a quotation or the composer shows of it.

/** @import { Post } from "../api/posts.js" */
/** @import { Media } from "../api/types.js" */
import { referenced } from "../api/posts.js";
import { handle, nameLink } from "./account.js";
import { h } from "./dom.js";
import { outsideLink, place, tweetText } from "./text.js";
import { ago } from "./time.js";

/** @param {Post} post */
export function quotedCard(post) {
  const card = h("div", { className: "quoted", onclick: openOnClick(post.tweet.id) }, ...tweetContent(post));
  card.dataset.quotes = post.tweet.id;
  return card;
}

export function missingQuote() {
  return h("p", "quoted faint", "The quoted tweet is not available.");
}

/** @param {Post} post */
export function tweetContent({ tweet, author, repliedTo, media }) {
  const when = h("a", { className: "when faint", href: place.tweet(tweet.id) }, ago(tweet.created_at));
  return [
    h("div", "byline", nameLink(author), handle(author), when),
    tweet.in_reply_to_user_id &&
      h("p", "faint", repliedTo ? `Replying to @${repliedTo.username}` : "Replying"),
    tweetText(tweet),
    media.length > 0 && h("div", "media", ...media.map(mediaItem)),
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

/** @param {Media} media */
function mediaItem({ type, url, alt_text = "" }) {
  if (type !== "photo") return h("video", { src: url, controls: true, preload: "none", ariaLabel: alt_text });
  const photo = h("img", { src: url, alt: alt_text || "A photo", loading: "lazy" });
  photo.onerror = () => photo.replaceWith(h("span", "notice", alt_text || "The photo cannot be loaded."));
  return outsideLink(url, photo);
}

/** @param {string} id */
export function openOnClick(id) {
  return (/** @type {MouseEvent} */ event) => {
    event.stopPropagation();
    const isControl = event
      .composedPath()
      .some((it) => it instanceof Element && it.matches("a, button, video"));
    if (!isControl && !String(getSelection())) location.hash = place.tweet(id);
  };
}
