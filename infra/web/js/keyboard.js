import { openDialog } from "./ui/dialog.js";
import { all, h, reveal } from "./ui/dom.js";

/** @type {[key: string, meaning: string, act: () => void][]} */
const SHORTCUTS = [
  ["n", "New tweet", () => press(".rail .compose", document)],
  ["/", "New search", () => press(".rail .search", document)],
  ["p", "Find people", () => press(".rail .people", document)],
  ["j", "Next tweet", () => stepThroughTweets(1)],
  ["k", "Previous tweet", () => stepThroughTweets(-1)],
  ["]", "Next column", () => step(all(".column"), ".column", 1)],
  ["[", "Previous column", () => step(all(".column"), ".column", -1)],
  ["o", "Open the thread", () => press("a.when")],
  ["Enter", "Open the thread", () => press("a.when")],
  ["r", "Reply", () => press("button.reply")],
  ["t", "Retweet", () => press("button.retweet")],
  ["q", "Quote", () => press("button.quote")],
  ["l", "Like", () => press("button.like")],
  ["b", "Bookmark", () => press("button.bookmark")],
  ["v", "View its pictures", () => press(".frame > button")],
  ["w", "Why this? (in For you)", () => press(".why > summary")],
  ["m", "More: likers, edit, pin, delete, mute, report", () => press("button.more")],
  ["?", "These shortcuts", () => showShortcuts()],
];

const FOR_THE_DECK = ["n", "/", "p", "[", "]", "?"];

export function listenForShortcuts() {
  addEventListener("keydown", (event) => {
    const isTyping = document.activeElement?.matches("textarea, select, input:not([type=checkbox])");
    const hasModifier = event.metaKey || (event.ctrlKey && !event.getModifierState("AltGraph"));
    const act = SHORTCUTS.find(([key]) => key === event.key)?.[2];
    const isCovered = FOR_THE_DECK.includes(event.key) && document.querySelector("dialog");
    const isForAControl = event.key === "Enter" && !document.activeElement?.matches("article");
    if (!act || isForAControl || isTyping || hasModifier || isCovered) return;
    event.preventDefault();
    act();
  });
}

export function showShortcuts() {
  const keys = [...SHORTCUTS, ["Ctrl+Enter", "Send"], ["Esc", "Close"]];
  const rows = keys.map(([key, meaning]) =>
    h("tr", {}, h("td", {}, h("kbd", {}, key)), h("td", {}, meaning)),
  );
  openDialog("Keyboard shortcuts", h("div", "padded", h("table", {}, ...rows)));
}

/**
 * @param {string} selector
 * @param {ParentNode | null} [within]
 */
function press(selector, within = document.activeElement?.closest("article")) {
  if (within) all(selector, within)[0]?.click();
}

/** @param {number} direction */
function stepThroughTweets(direction) {
  const area = all("dialog").at(-1) ?? document.activeElement?.closest(".column") ?? all(".column")[0];
  if (area) step(all("article", area), "article", direction);
}

/**
 * @param {HTMLElement[]} elements
 * @param {string} selector
 * @param {number} direction
 */
function step(elements, selector, direction) {
  const current = document.activeElement?.closest(selector);
  const next = elements[current instanceof HTMLElement ? elements.indexOf(current) + direction : 0];
  if (next) reveal(next);
}
