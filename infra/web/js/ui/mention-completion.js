/** @import { User } from "../api/types.js" */
/** @import { App } from "../app.js" */
import { avatar, handle } from "./account.js";
import { afterTyping } from "./controls.js";
import { all, fill, h } from "./dom.js";

const MOST_OFFERED = "5";
/** Any script, since people are found by name too. An email address is no mention. */
const MENTION_AT_END = /(?<![\w@])[@＠]([\p{L}\p{M}\p{N}_]{1,50})$/u;

let lastListId = 0;

/**
 * A list of the people whom the @ before the caret may mean. The focus stays in the text.
 * @param {App} app
 * @param {HTMLTextAreaElement} text
 */
export function mentionCompletion(app, text) {
  const id = `mentions-${++lastListId}`;
  const list = h("ul", { id, className: "completions", role: "listbox", ariaLabel: "People to mention" });
  /** @type {User[]} */
  let offered = [];
  let selected = 0;
  let isDismissed = false;

  const typed = () => MENTION_AT_END.exec(text.value.slice(0, text.selectionStart))?.[1];
  const select = (/** @type {number} */ index) => {
    selected = index;
    for (const [at, option] of all("li", list).entries()) option.ariaSelected = String(at === index);
    if (offered.length > 0) text.setAttribute("aria-activedescendant", `${id}-${index}`);
    else text.removeAttribute("aria-activedescendant");
  };
  const offer = (/** @type {User[]} */ users) => {
    offered = users;
    const options = users.map((user, index) =>
      h(
        "li",
        { id: `${id}-${index}`, className: "byline", role: "option", onclick: () => accept(user) },
        avatar(user),
        h("bdi", "name", user.name),
        handle(user),
      ),
    );
    fill(list, ...options);
    select(0);
  };
  const dismiss = () => {
    isDismissed = true;
    offer([]);
  };
  const accept = (/** @type {User} */ { username }) => {
    const [start, caret] = [typed(), text.selectionStart];
    if (!start) return dismiss();
    const rest = /^\w* ?/.exec(text.value.slice(caret))?.[0] ?? "";
    text.setRangeText(`@${username} `, caret - start.length - 1, caret + rest.length, "end");
    text.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const search = afterTyping(async () => {
    const query = typed();
    if (!query || isDismissed) return;
    // A mention can still be typed in full, so a failure is not worth an interruption.
    const page = await app.api
      .users("Complete a mention", "/2/users/search", { query, max_results: MOST_OFFERED })
      .catch(() => undefined);
    if (query === typed() && !isDismissed) offer(page?.items ?? []);
  });

  text.ariaAutoComplete = "list";
  text.setAttribute("aria-controls", id);
  text.addEventListener("input", () => {
    isDismissed = false;
    if (typed()) search();
    else dismiss();
  });
  text.addEventListener("keydown", (event) => {
    const user = offered[selected];
    if (!user || event.isComposing) return;
    const isModified = event.ctrlKey || event.metaKey || event.shiftKey;
    if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) return dismiss();
    if (event.key === "ArrowDown") select((selected + 1) % offered.length);
    else if (event.key === "ArrowUp") select((selected || offered.length) - 1);
    else if (event.key === "Escape") dismiss();
    else if (["Enter", "Tab"].includes(event.key) && !isModified) accept(user);
    else return;
    event.preventDefault();
  });
  for (const type of ["blur", "click"]) text.addEventListener(type, dismiss);
  list.onmousedown = (event) => event.preventDefault();
  return { list, dismiss };
}
