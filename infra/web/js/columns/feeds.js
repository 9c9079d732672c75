// The columns of a list and of a community.

/** @import { App } from "../app.js" */
import { isMember } from "../api/communities.js";
import { readList } from "../api/lists.js";
import { composer } from "../ui/composer.js";
import { iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { keepingFocus } from "../ui/focus.js";
import { place } from "../ui/text.js";
import { column, retitle } from "./column.js";
import { liveTimeline } from "./timeline.js";

/** @typedef {{ kind: "list" | "community", id: string, name: string }} Feed */

const KINDS = {
  list: { action: "List", root: "/2/lists", empty: "No one on this list has posted yet." },
  community: { action: "Community", root: "/2/communities", empty: "No one has posted here yet." },
};

/**
 * @param {App} app
 * @param {Feed} feed Its name stands until the present one has been looked up.
 * @param {() => void} onRemoved
 */
export function feedColumn(app, { kind, id, name }, onRemoved) {
  const life = new AbortController();
  const { action, root, empty } = KINDS[kind];
  const { list, filter } = liveTimeline(app, {
    action,
    path: `${root}/${id}/tweets`,
    channel: { channel: kind, [`${kind}_id`]: id },
    whenEmpty: () => [empty],
    until: life.signal,
  });
  const top = h("div");
  const lookUp = async () => {
    retitle(element, (await (kind === "list" ? readList(app.api, id) : offerToPost(app, id, top))).name);
  };
  // The timeline says why, if it cannot be seen.
  const refresh = () => lookUp().catch(() => fill(top));
  app.addEventListener("reload", refresh, { signal: life.signal });

  const tool = h(
    "div",
    "row tools",
    filter.button,
    iconButton("more", `About this ${kind}`, () => location.assign(place[kind](id))),
    iconButton("close", "Remove this column", () => {
      life.abort();
      onRemoved();
    }),
  );
  const parts = { symbol: kind, title: name, tool, filter: filter.form, marksNewPosts: true };
  const element = column(app, { ...parts, lists: [list], until: life.signal }, top, list.element);
  refresh();
  return element;
}

/**
 * @param {App} app
 * @param {string} id
 * @param {HTMLElement} slot
 */
async function offerToPost(app, id, slot) {
  const community = await app.communities.read(id);
  const shown = `${isMember(community)} ${community.access}`;
  // Drawing it again would interrupt whoever is typing.
  if (slot.hasChildNodes() && slot.dataset.shown === shown) return community;
  slot.dataset.shown = shown;
  const join = h("p", "filter", h("a", { href: place.community(id) }, "Join to post here"));
  keepingFocus(slot, () => fill(slot, isMember(community) ? composer(app, { community }) : join));
  return community;
}
