/** @import { List, User } from "../api/types.js" */
/** @import { App } from "../app.js" */
import { LIST_SHAPE, listIds } from "../api/lists.js";
import { button, eventually } from "../ui/controls.js";
import { openDialog, openForm } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { counted } from "../ui/plural.js";
import { tabs } from "../ui/tabs.js";
import { place } from "../ui/text.js";
import { groupList, groupRow, nameFields } from "./groups.js";

/** @param {App} app */
export function listsSheet(app) {
  const create = () => openListEditor(app, undefined, (id) => location.assign(place.list(id)));
  const pinned = { action: "Lists", path: "/2/users/me/pinned_lists", whenEmpty: "You have pinned no list." };
  return h(
    "div",
    {},
    h("div", "padded", button("New list", create, "primary")),
    tabs({
      Yours: () => shelf(app, "me/owned_lists", "A list is a timeline of the accounts that you put on it."),
      Followed: () => shelf(app, "me/followed_lists", "You follow no list."),
      Pinned: () => groupList(app, { ...pinned, query: { ...LIST_SHAPE, max_results: undefined } }, listRow),
      "You are on": () => shelf(app, "me/list_memberships", "You are on no list."),
    }),
  );
}

/**
 * @param {App} app
 * @param {string} which Its path, below /2/users.
 * @param {string} whenEmpty
 * @param {(list: List) => HTMLElement} [render]
 */
export function shelf(app, which, whenEmpty, render = listRow) {
  return groupList(app, { action: "Lists", path: `/2/users/${which}`, query: LIST_SHAPE, whenEmpty }, render);
}

/** @param {List} list */
function listRow(list) {
  return groupRow(list, place.list(list.id), listFacts(list));
}

/** @param {List} list */
export function listFacts(list) {
  const audience = list.private ? "Private" : counted(list.follower_count, "follower");
  return `${counted(list.member_count, "member")} · ${audience}`;
}

/**
 * @param {App} app
 * @param {List | undefined} list With none, it makes one.
 * @param {(id: string) => unknown} onSaved
 */
export function openListEditor(app, list, onSaved) {
  const { labels, values } = nameFields(list ?? {}, { name: 25, description: 100 });
  const lock = h("input", { type: "checkbox", checked: list?.private ?? false });
  let id = list?.id ?? "";
  const submit = async () => {
    const body = { ...values(), private: lock.checked };
    if (list) await app.api.send("Edit a list", "PUT", `/2/lists/${id}`, body);
    else id = (await app.api.send("Create a list", "POST", "/2/lists", body)).data.id;
  };
  openForm(
    { title: list ? "Edit list" : "New list", verb: "Save", submit, onDone: () => onSaved(id) },
    ...labels,
    h("label", "row", lock, "Private: only you see it"),
  );
}

/**
 * Puts an account on the reader's lists, and takes it off them.
 * @param {App} app
 * @param {User} user
 */
export function openListChooser(app, user) {
  const slot = h("div");
  const choices = async () => {
    const holding = await listIds(app.api, user.id, "list_memberships");
    return shelf(app, "me/owned_lists", "You have no list yet.", (list) =>
      h(
        "div",
        "padded row",
        h("p", { className: "text grow", dir: "auto" }, list.name),
        membershipButton(app, list, user, holding.has(list.id)),
      ),
    );
  };
  const draw = () => fill(slot, eventually(choices));
  const create = button("New list", () => openListEditor(app, undefined, draw));
  openDialog(`Lists for @${user.username}`, draw(), h("div", "padded", create));
}

/**
 * @param {App} app
 * @param {List} list
 * @param {User} user
 * @param {boolean} isListed
 */
function membershipButton(app, list, user, isListed) {
  const path = `/2/lists/${list.id}/members`;
  const element = button("", async () => {
    if (isListed) await app.api.send("Remove a member", "DELETE", `${path}/${user.id}`);
    else await app.api.send("Add a member", "POST", path, { user_id: user.id });
    isListed = !isListed;
    app.reloadColumns();
    draw();
  });
  const draw = () => {
    element.ariaLabel = `${isListed ? "Remove from" : "Add to"} ${list.name}`;
    return fill(element, isListed ? "Remove" : "Add");
  };
  return draw();
}
