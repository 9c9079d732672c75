/** @import { MutedWord } from "../api/types.js" */
/** @import { App } from "../app.js" */
import { button, form, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { PagedList } from "../ui/paged-list.js";

const PATH = "/2/users/me/muted_words";
const DAY_MS = 86_400_000;
/** By their days. */
const SPANS = { 0: "Until you unmute it", 1: "24 hours", 7: "7 days", 30: "30 days" };

/** @param {App} app */
export function mutedWordsSheet(app) {
  const showChange = () => {
    app.reloadColumns();
    return list.reload();
  };
  /** @type {PagedList<MutedWord>} */
  const list = new PagedList({
    fetchPage: async () => ({ items: (await app.api.get("Muted words", PATH)).data ?? [] }),
    render: (word) =>
      wordRow(word, async () => {
        await app.api.send("Unmute a word", "DELETE", `${PATH}/${word.id}`);
        phrase.focus();
        await showChange();
      }),
    whenEmpty: () => ["You mute no words."],
  });

  const phrase = h("input", { required: true, maxLength: 100, dir: "auto", autocapitalize: "none" });
  const days = select(SPANS);
  const mute = async () => {
    const span = Number(days.value) * DAY_MS;
    const expires_at = span ? new Date(Date.now() + span).toISOString() : undefined;
    await app.api.send("Mute a word", "POST", PATH, { phrase: phrase.value.trim(), expires_at });
    phrase.value = "";
    await showChange();
  };
  const editor = form(
    mute,
    h("label", {}, "Word, phrase, hashtag or emoji", phrase),
    h("label", {}, "For how long", days),
    h("p", "faint", "Others' tweets that have it leave your home, notifications and Discover."),
    h("button", "primary", "Mute"),
  );
  return h("div", {}, h("div", "padded", editor), h("h3", {}, "Muted"), list.element);
}

/**
 * @param {MutedWord} word
 * @param {() => unknown} unmute
 */
function wordRow({ phrase, expires_at }, unmute) {
  const until = expires_at && h("p", "faint", `Until ${new Date(expires_at).toLocaleString()}`);
  return h(
    "div",
    "padded row",
    h("div", "grow", h("p", "text", h("bdi", {}, phrase)), until),
    Object.assign(button("Unmute", unmute), { ariaLabel: `Unmute ${phrase}` }),
  );
}
