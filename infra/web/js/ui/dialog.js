/** @import { Child } from "./dom.js" */
import { button, form, iconButton } from "./controls.js";
import { all, h } from "./dom.js";
import { recoverFocus } from "./focus.js";

/**
 * @param {string} title
 * @param {Child[]} content
 */
export function openDialog(title, ...content) {
  const close = iconButton("close", "Close", () => dialog.close());
  const heading = h("header", "heading row", h("h2", "grow", title), close);
  const dialog = h("dialog", { ariaLabel: title }, heading, h("div", "scroller", ...content));
  dialog.addEventListener("close", () => {
    dialog.remove();
    recoverFocus();
  });
  dialog.onmousedown = (event) => {
    if (event.target === dialog) dialog.close();
  };
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector(/** @type {"input"} */ ("textarea, input"))?.focus();
  return dialog;
}

/**
 * A form that closes once `submit` has succeeded. What follows can then move the focus.
 * @param {{ title: string, verb: string, submit: () => Promise<unknown>, onDone?: () => void }} purpose
 * @param {Child[]} fields
 */
export function openForm({ title, verb, submit, onDone }, ...fields) {
  const finish = async () => {
    await submit();
    dialog.close();
    onDone?.();
  };
  const content = form(finish, ...fields, h("button", "primary", verb));
  const dialog = openDialog(title, h("div", "padded", content));
  all("select, textarea, input", content)[0]?.focus();
}

/**
 * @param {string} verb
 * @param {string} consequence
 * @param {() => Promise<unknown>} act
 */
export function confirmThen(verb, consequence, act) {
  const yes = button(
    verb,
    () => {
      dialog.close();
      return act();
    },
    "primary",
  );
  const choices = h(
    "div",
    "row",
    yes,
    button("Cancel", () => dialog.close()),
  );
  const dialog = openDialog(`${verb}?`, h("div", "padded stack", h("p", {}, consequence), choices));
}
