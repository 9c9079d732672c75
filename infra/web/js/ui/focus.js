// The browser drops the keyboard's focus when its element is removed, as when a column reloads behind a dialog.

import { all } from "./dom.js";

/** @typedef {{ element: HTMLElement, column: HTMLElement | null, shows?: string }} Place */

/** @type {WeakMap<Element, Place>} Where the focus last was in each dialog, and in the body outside them. */
const places = new WeakMap();

export function trackFocus() {
  addEventListener("focusin", ({ target: element }) => {
    if (!(element instanceof HTMLElement)) return;
    places.set(element.closest("dialog") ?? document.body, {
      element,
      column: element.closest("section"),
      shows: element.closest("article")?.dataset.shows,
    });
  });
}

/** If nothing has the focus, it goes back where it was, or else to the same tweet, or else to the column. */
export function recoverFocus() {
  const layer = all("dialog[open]").at(-1) ?? document.body;
  if (document.activeElement !== document.body && layer.contains(document.activeElement)) return;
  const { element, column, shows } = places.get(layer) ?? {};
  const [sameTweet] = all(`article[data-shows="${shows}"]`, column ?? layer);
  const [start] = all(layer === document.body ? ".column" : "button", layer);
  [element, sameTweet, column, start].find((it) => it?.isConnected)?.focus({ preventScroll: true });
}

/**
 * @param {Element} part
 * @param {() => void} change Removes or replaces `part`, or what is in it.
 */
export function keepingFocus(part, change) {
  const hadFocus = part.contains(document.activeElement);
  change();
  if (hadFocus) recoverFocus();
}
