/** @import { Span, Tweet } from "../api/types.js" */
/** @import { Child } from "./dom.js" */
import { h } from "./dom.js";

/** The page's own addresses. */
export const place = {
  tweet: (/** @type {string} */ id) => `#tweet/${id}`,
  history: (/** @type {string} */ id) => `#tweet/${id}/history`,
  likers: (/** @type {string} */ id) => `#tweet/${id}/likes`,
  retweeters: (/** @type {string} */ id) => `#tweet/${id}/retweets`,
  user: (/** @type {string} */ id) => `#user/${id}`,
  followers: (/** @type {string} */ id) => `#user/${id}/followers`,
  people: (/** @type {string} */ typed) => `#people/${encodeURIComponent(typed)}`,
  list: (/** @type {string} */ id) => `#list/${id}`,
  community: (/** @type {string} */ id) => `#community/${id}`,
  lists: "#lists",
  communities: "#communities",
  hashtags: "#hashtags",
  reports: "#reports",
  removedTrends: "#removed-trends",
  bookmarks: "#bookmarks",
  followRequests: "#follow-requests",
  mutedWords: "#muted-words",
  search: (/** @type {string} */ query) => `#search/${encodeURIComponent(query)}`,
};

/**
 * @param {string} url
 * @param {Child} content
 */
function outsideLink(url, content) {
  if (!/^https?:\/\//i.test(url)) return h("span", {}, content);
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer", dir: "ltr" }, content);
}

/**
 * Links have a direction of their own, so a leading @name does not decide that of an Arabic tweet.
 * @param {Tweet} tweet
 */
export function tweetText({ text, lang, entities = {} }) {
  const points = [...text];
  const slice = (/** @type {Span} */ { start, end }) => points.slice(start, end).join("");
  const link = (/** @type {Span} */ span, /** @type {string} */ href) => ({
    ...span,
    node: h("a", { href, dir: "auto" }, slice(span)),
  });
  const { hashtags = [], cashtags = [], mentions = [], urls = [] } = entities;
  const links = [
    ...[...hashtags, ...cashtags].map((tag) => link(tag, place.search(slice(tag)))),
    ...mentions.map((name) => link(name, name.id ? place.user(name.id) : place.search(slice(name)))),
    ...urls.map((url) => ({ ...url, node: outsideLink(url.expanded_url, url.display_url) })),
  ];

  const paragraph = h("p", { className: "text", dir: "auto", lang });
  let start = 0;
  for (const span of links.sort((a, b) => a.start - b.start)) {
    paragraph.append(slice({ start, end: span.start }), span.node);
    start = span.end;
  }
  paragraph.append(slice({ start, end: points.length }));
  return paragraph;
}
