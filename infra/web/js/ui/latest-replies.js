/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { isOlder, referenced } from "../api/posts.js";
import { nameLink } from "./account.js";
import { all, h } from "./dom.js";
import { keepingFocus } from "./focus.js";
import { excerpt } from "./tweet-body.js";

/** As many as the expansion `latest_reply_ids` brings. */
const MOST_SHOWN = 2;

/**
 * @param {App} app
 * @param {Post} post
 */
export function latestReplies(app, { tweet, latestReplies = [] }) {
  const list = h("ol", { className: "latest", ariaLabel: "Latest replies" });
  list.dataset.repliesTo = tweet.id;
  for (const reply of latestReplies) add(app, list, reply);
  return list;
}

/**
 * If a post answers a tweet whose latest replies are shown, it joins them.
 * @param {App} app
 * @param {Post} post
 */
export function showAmongLatestReplies(app, post) {
  const parent = !post.retweeter && referenced(post.tweet, "replied_to");
  if (parent) for (const list of all(`[data-replies-to="${parent}"]`)) add(app, list, post);
}

/** @param {string} id */
export function dropFromLatestReplies(id) {
  for (const row of all(`.latest > :has(> [data-shows="${id}"])`)) keepingFocus(row, () => row.remove());
}

/**
 * @param {App} app
 * @param {HTMLElement} list Oldest first.
 * @param {Post} reply
 */
function add(app, list, reply) {
  const next = all("[data-shows]", list).find((it) => !isOlder(it.dataset.shows ?? "0", reply.id));
  if (next?.dataset.shows === reply.id || app.tweets.isDeleted(reply.id)) return;
  const line = h("p", {}, nameLink(reply.author), excerpt(reply));
  line.dataset.shows = reply.id;
  list.insertBefore(h("li", {}, line), next?.parentNode ?? null);
  if (list.childElementCount > MOST_SHOWN) keepingFocus(list, () => list.firstChild?.remove());
}
