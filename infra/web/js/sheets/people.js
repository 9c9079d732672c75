/** @import { App } from "../app.js" */
import { afterTyping } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { accountList } from "../ui/lists.js";
import { place } from "../ui/text.js";

/**
 * Finds people as their name is typed.
 * @param {App} app
 * @param {string} typed
 */
export function peopleSheet(app, typed) {
  const field = h("input", { value: typed, maxLength: 100, dir: "auto", autocapitalize: "none" });
  field.ariaLabel = field.placeholder = "Name or username";
  const results = h("div");
  const search = () => {
    const query = field.value.trim().replace(/^@/, "");
    const listing = { action: "Find people", path: "/2/users/search", query: { query } };
    fill(results, query && accountList(app, { ...listing, whenEmpty: "No one has such a name." }));
  };
  const searchSoon = afterTyping(search);
  field.oninput = () => {
    // So that Back, from a profile, finds the results again.
    history.replaceState(null, "", place.people(field.value));
    searchSoon();
  };
  search();
  return h("div", {}, h("div", "padded", field), results);
}
