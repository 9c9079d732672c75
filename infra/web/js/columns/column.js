/** @import { Subscription } from "../api/socket.js" */
/** @import { App } from "../app.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { IconName } from "../ui/icons.js" */
import { all, fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { newPostsMarker } from "./new-posts.js";

/**
 * @typedef {object} Parts
 * @property {IconName} symbol
 * @property {string} title
 * @property {Child} [tool]
 * @property {Child} [filter] It stays in view, under the heading.
 * @property {boolean} [marksNewPosts]
 * @property {{ reload(): unknown, hasFailed: boolean }[]} lists
 * @property {AbortSignal} [until]
 */

/**
 * @param {App} app
 * @param {Parts} parts
 * @param {Child[]} content
 */
export function column(
  app,
  { symbol, title, tool, filter, marksNewPosts, lists, until: signal },
  ...content
) {
  for (const list of lists) {
    app.addEventListener("reload", () => list.reload(), { signal });
    app.live.addEventListener("reconnected", () => list.hasFailed && list.reload(), { signal });
  }
  const scroller = h("div", "scroller", ...content);
  return h(
    "section",
    { className: "column", ariaLabel: title, tabIndex: -1 },
    h("header", "heading row", icon(symbol), h("h2", "grow", h("bdi", {}, title)), tool),
    filter,
    marksNewPosts && newPostsMarker(scroller),
    scroller,
  );
}

/**
 * @param {HTMLElement} element A column.
 * @param {string} title
 */
export function retitle(element, title) {
  element.ariaLabel = title;
  for (const heading of all(":scope > header bdi", element)) fill(heading, title);
}

/**
 * For a channel that replays nothing: each time that it is subscribed to, the list reads what it has missed.
 * @param {{ newestId: string | undefined, catchUpFrom(id: string | undefined): unknown }} list
 * @param {object} request
 * @param {Subscription["onEvent"]} onEvent
 * @returns {Subscription}
 */
export function catchingUp(list, request, onEvent) {
  /** @type {string | undefined} Noted before subscribing, since an event may come ahead of the answer. */
  let seen;
  return {
    request() {
      seen = list.newestId;
      return request;
    },
    onEvent(event) {
      if (event.type === "subscribed") list.catchUpFrom(seen);
      onEvent(event);
    },
  };
}
