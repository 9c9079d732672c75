/** @import { User } from "../api/types.js" */
/** @import { App } from "../app.js" */
/** @import { Visit } from "./sheets.js" */
import { listIds, pinnedLists, readList } from "../api/lists.js";
import { accountWith, nameLink } from "../ui/account.js";
import { button, toast } from "../ui/controls.js";
import { confirmThen } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { accountList, postList } from "../ui/lists.js";
import { PagedList } from "../ui/paged-list.js";
import { tabs } from "../ui/tabs.js";
import { place } from "../ui/text.js";
import { addMemberForm, drawSummary, memberButton } from "./groups.js";
import { listFacts, openListEditor } from "./lists.js";

/**
 * @param {string} id
 * @param {Visit} visit
 */
export async function listSheet(id, { app, keep }) {
  const { api } = app;
  const path = `/2/lists/${id}`;
  const summary = h("div", "profile stack");
  const showChange = () => {
    app.reloadColumns();
    draw().catch(toast);
  };
  /** @type {(shelf: string, holds: boolean, verb: string) => Promise<unknown>} */
  const flip = (shelf, holds, verb) =>
    holds
      ? api.send(verb, "DELETE", `/2/users/me/${shelf}/${id}`)
      : api.send(verb, "POST", `/2/users/me/${shelf}`, { list_id: id });
  /** @type {(shelf: string, holds: boolean, verb: string) => HTMLElement} */
  const toggle = (shelf, holds, verb) => button(verb, () => flip(shelf, holds, `${verb} a list`).then(draw));
  const remove = () =>
    confirmThen("Delete", "The list goes for good. Its members' tweets stay.", async () => {
      await api.send("Delete a list", "DELETE", path);
      app.reloadColumns();
      location.replace(place.lists);
    });

  const draw = async () => {
    const [list, pins, followed] = await Promise.all([
      readList(api, id),
      pinnedLists(api),
      listIds(api, "me", "followed_lists"),
    ]);
    const [isOwn, follows] = [list.owner_id === app.me.id, followed.has(id)];
    const isPinned = pins.some((it) => it.id === id);
    drawSummary(summary, list, [listFacts(list), ...(list.owner ? [" · by ", nameLink(list.owner)] : [])], {
      keep: button("Add column", () => keep({ kind: "list", id, name: list.name }), "primary"),
      follow: !isOwn && toggle("followed_lists", follows, follows ? "Unfollow" : "Follow"),
      pin: (isOwn || follows || isPinned) && toggle("pinned_lists", isPinned, isPinned ? "Unpin" : "Pin"),
      edit: isOwn && button("Edit list", () => openListEditor(app, list, showChange)),
      remove: isOwn && button("Delete list", remove),
    });
    return isOwn;
  };
  const isOwn = await draw();
  const members = `${path}/members`;
  const panels = tabs({
    Tweets: () => postList(app, { action: "List", path: `${path}/tweets` }),
    Members: () =>
      isOwn ? ownMembers(app, members, showChange) : accountList(app, { action: "Members", path: members }),
    Followers: () => accountList(app, { action: "Followers", path: `${path}/followers` }),
  });
  return h("div", {}, summary, panels);
}

/**
 * @param {App} app
 * @param {string} path
 * @param {() => void} onChange
 */
function ownMembers(app, path, onChange) {
  const showChange = () => {
    onChange();
    return list.reload();
  };
  /** @type {PagedList<User>} */
  const list = new PagedList({
    fetchPage: (pagination_token) => app.api.users("Members", path, { pagination_token }),
    render(user) {
      const remove = () => app.api.send("Remove a member", "DELETE", `${path}/${user.id}`).then(showChange);
      return accountWith(user, memberButton("Remove", user, remove));
    },
    whenEmpty: () => ["No one is on this list yet."],
  });
  return h("div", {}, addMemberForm(app, path, showChange), list.element);
}
