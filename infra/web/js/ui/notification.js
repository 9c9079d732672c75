/** @import { Post } from "../api/posts.js" */
/** @import { Includes, NotificationGroup, User } from "../api/types.js" */
/** @import { App } from "../app.js" */
/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { includedPost } from "../api/posts.js";
import { pollView } from "../polls/view.js";
import { nameLink } from "./account.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { counted } from "./plural.js";
import { place } from "./text.js";
import { ago } from "./time.js";
import { tweetCard } from "./tweet.js";
import { excerpt } from "./tweet-body.js";

/** @type {Record<string, { deed: string, symbol: IconName } | undefined>} The kinds that are told in a line. */
const DEEDS = {
  like: { deed: "liked", symbol: "like" },
  retweet: { deed: "retweeted", symbol: "retweet" },
  follow: { deed: "followed you", symbol: "follow" },
  follow_request: { deed: "asked to follow you", symbol: "lock" },
  follow_accepted: { deed: "approved your request to follow", symbol: "check" },
};
const MOST_NAMED = 2;

/** @typedef {NotificationGroup & { includes?: Includes }} Entry */

/** @param {string} kind */
export function isGrouped(kind) {
  return kind in DEEDS && kind !== "follow_accepted";
}

/**
 * @param {App} app
 * @param {Entry} entry
 */
export function notificationCard(app, entry) {
  const { kind, actor_ids, tweet_id, created_at, includes } = entry;
  const post = includedPost(tweet_id, includes);
  const told = DEEDS[kind];
  if (kind === "poll_ended") return post && pollEndedCard(app, post, created_at);
  if (kind !== "app" && !told) return post && tweetCard(app, post);
  if (tweet_id && app.tweets.isDeleted(tweet_id)) return undefined;

  const actors = actor_ids.flatMap((id) => includes?.users?.find((user) => user.id === id) ?? []);
  const requests = kind === "follow_request" && place.followRequests;
  const subject = requests || (post ? place.tweet(post.id) : actors[0] && place.user(actors[0].id));
  const when = h(subject ? "a" : "span", "when faint", ago(created_at));
  if (subject) when.setAttribute("href", subject);
  /** @type {Child[]} */
  const news = told ? [h("p", {}, ...who(app, entry, actors), ` ${told.deed}`)] : appNews(entry, actors);
  if (requests) news.push(h("a", { href: requests }, "Review requests"));
  const card = h(
    "article",
    { className: `entry notification ${kind}`, tabIndex: -1 },
    icon(told?.symbol ?? "notifications"),
    h("div", {}, h("div", "news", h("div", "grow", ...news), when), post && excerpt(post)),
  );
  if (post) card.dataset.shows = post.id;
  return card;
}

/**
 * @param {App} app
 * @param {Post} post
 * @param {string} endedAt
 */
function pollEndedCard(app, post, endedAt) {
  if (app.tweets.isDeleted(post.id)) return undefined;
  const news = post.author.id === app.me.id ? "Your poll has ended" : "A poll that you voted in has ended";
  const when = h("a", { className: "when faint", href: place.tweet(post.id) }, ago(endedAt));
  const card = h(
    "article",
    { className: "entry notification", tabIndex: -1 },
    icon("bars"),
    h("div", {}, h("div", "news", h("p", "grow", news), when), excerpt(post), pollView(app, post)),
  );
  card.dataset.shows = post.id;
  return card;
}

/**
 * "A", "A and B", or "A, B and 128 others".
 * @param {App} app
 * @param {Entry} entry
 * @param {User[]} actors
 * @returns {Child[]}
 */
function who(app, { kind, tweet_id, count }, actors) {
  const parts = actors.slice(0, MOST_NAMED).map(nameLink);
  if (count > parts.length) {
    const list = kind === "like" ? place.likers : place.retweeters;
    const people = kind === "follow_request" ? place.followRequests : place.followers(app.me.id);
    const href = tweet_id ? list(tweet_id) : people;
    parts.push(h("a", { href }, counted(count - parts.length, "other")));
  }
  return parts.flatMap((part, index) => [index > 0 && (index < parts.length - 1 ? ", " : " and "), part]);
}

/**
 * `custom` is the app's own object, so its title and body may be missing, or not text.
 * @param {Entry} entry
 * @param {User[]} actors
 */
function appNews({ custom: { title, body } = {} }, [actor]) {
  return [
    h("p", { className: "name", dir: "auto" }, typeof title === "string" && title ? title : "From the app"),
    typeof body === "string" && h("p", { className: "text", dir: "auto" }, body),
    actor && h("p", "faint", nameLink(actor)),
  ];
}
