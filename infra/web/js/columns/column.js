/** @import { Subscription } from "../api/socket.js" */
/** @import { App } from "../app.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { IconName } from "../ui/icons.js" */
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/**
 * @typedef {object} Parts
 * @property {IconName} symbol
 * @property {string} title
 * @property {Child} [tool]
 * @property {{ reload(): unknown, hasFailed: boolean }[]} feeds
 * @property {AbortSignal} [until]
 */

/**
 * @param {App} app
 * @param {Parts} parts
 * @param {Child[]} content
 */
export function column(app, { symbol, title, tool, feeds, until: signal }, ...content) {
  for (const feed of feeds) {
    app.addEventListener("reload", () => feed.reload(), { signal });
    app.live.addEventListener("reconnected", () => feed.hasFailed && feed.reload(), { signal });
  }
  return h(
    "section",
    { className: "column", ariaLabel: title, tabIndex: -1 },
    h("header", "heading row", icon(symbol), h("h2", "grow", h("bdi", {}, title)), tool),
    h("div", "scroller", ...content),
  );
}

/**
 * For a channel that replays nothing: each time that it is subscribed to, the feed reads what it has missed.
 * @param {{ newestId: string | undefined, catchUpFrom(id: string | undefined): unknown }} feed
 * @param {object} request
 * @param {Subscription["onEvent"]} onEvent
 * @returns {Subscription}
 */
export function catchingUp(feed, request, onEvent) {
  /** @type {string | undefined} Noted before subscribing, since an event may come ahead of the answer. */
  let seen;
  return {
    request() {
      seen = feed.newestId;
      return request;
    },
    onEvent(event) {
      if (event.type === "subscribed") feed.catchUpFrom(seen);
      onEvent(event);
    },
  };
}
