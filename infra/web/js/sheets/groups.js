// What the sheets of lists and of communities have in common.

/** @import { Query } from "../api/client.js" */
/** @import { App } from "../app.js" */
/** @import { Child } from "../ui/dom.js" */
import { found } from "../api/unavailable.js";
import { button, form } from "../ui/controls.js";
import { all, fill, h } from "../ui/dom.js";
import { keepingFocus } from "../ui/focus.js";
import { PagedList } from "../ui/paged-list.js";

/** @typedef {{ name: string, description?: string }} Group */

/**
 * @param {Group} group
 * @param {string} href
 * @param {string} facts
 * @param {Child} [action]
 */
export function groupRow({ name, description }, href, facts, action) {
  const link = h("a", { className: "name", href, dir: "auto" }, name);
  const about = h("div", "grow", h("p", "text", link), h("p", "faint", facts), descriptionOf(description));
  return h("div", "padded row", about, action);
}

/**
 * @template {{ id: string }} Item
 * @param {App} app
 * @param {{ action: string, path: string, query: Query, whenEmpty: string }} listing
 * @param {(item: Item) => HTMLElement} render
 */
export function groupList(app, { action, path, query, whenEmpty }, render) {
  return new PagedList({
    fetchPage: (pagination_token) => app.api.page(action, path, { ...query, pagination_token }),
    render,
    whenEmpty: () => [whenEmpty],
  }).element;
}

/**
 * Draws a sheet's top. Its buttons come and go, so each has a name by which the focus finds it again.
 * @param {HTMLElement} element
 * @param {Group} group
 * @param {Child[]} facts
 * @param {Record<string, HTMLElement | false>} actions
 */
export function drawSummary(element, { name, description }, facts, actions) {
  for (const [key, action] of Object.entries(actions)) if (action) action.dataset.action = key;
  const focused = all("button:focus", element)[0]?.dataset.action;
  keepingFocus(element, () => {
    fill(
      element,
      h("h2", "text", h("bdi", {}, name)),
      descriptionOf(description),
      h("p", "faint", ...facts),
      h("div", "row wrap", ...Object.values(actions)),
    );
    all(`[data-action="${focused}"]`, element)[0]?.focus();
  });
}

/** @param {string} [description] */
function descriptionOf(description) {
  return !!description && h("p", { className: "text", dir: "auto" }, description);
}

/**
 * @param {Partial<Group>} group
 * @param {{ name: number, description: number }} longest
 */
export function nameFields({ name = "", description = "" }, longest) {
  const nameField = h("input", { value: name, required: true, maxLength: longest.name, dir: "auto" });
  const about = h("textarea", { maxLength: longest.description, dir: "auto", rows: 2 }, description);
  return {
    labels: [h("label", {}, "Name", nameField), h("label", {}, "Description", about)],
    values: () => ({ name: nameField.value.trim(), description: about.value.trim() }),
  };
}

/**
 * @param {App} app
 * @param {string} path The members'.
 * @param {() => unknown} onAdded
 */
export function addMemberForm(app, path, onAdded) {
  const field = h("input", { required: true, pattern: "@?\\w+", autocapitalize: "none" });
  field.ariaLabel = field.placeholder = "Username to add";
  const add = async () => {
    const { id } = found(
      await app.api.get("Look up", `/2/users/by/username/${field.value.replace("@", "")}`),
    );
    await app.api.send("Add a member", "POST", path, { user_id: id });
    field.value = "";
    await onAdded();
  };
  return h("div", "filter", form(add, h("div", "row", field, h("button", {}, "Add"))));
}

/**
 * A button in an account's row.
 * @param {string} verb
 * @param {{ username: string }} user
 * @param {() => unknown} act
 */
export function memberButton(verb, { username }, act) {
  return Object.assign(button(verb, act), { ariaLabel: `${verb} @${username}` });
}
