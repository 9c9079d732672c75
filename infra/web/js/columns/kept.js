// The columns that the reader adds and removes.

/** @import { App } from "../app.js" */
/** @import { Demo } from "../local/stack.js" */
/** @import { Feed } from "./feeds.js" */
import { pinnedLists } from "../api/lists.js";
import * as saved from "../saved.js";
import { reveal } from "../ui/dom.js";
import { keepingFocus } from "../ui/focus.js";
import { feedColumn } from "./feeds.js";
import { searchColumn } from "./search.js";

/** @typedef {string | Feed} Kept A string is a search's query. */

/**
 * Those that the account last had in this browser, or else its pinned lists and what shows off the demo.
 * @param {App} app
 * @param {Demo} [demo]
 * @returns {Promise<Kept[]>}
 */
export async function firstColumns({ api, me }, demo) {
  const last = saved.columns(me.id).get();
  if (last) return last;
  const newestCommunity = async () =>
    (await api.get("Communities", "/2/users/me/communities", { max_results: "1" })).data ?? [];
  // The deck is of use without them.
  const [lists, communities] = await Promise.all([
    pinnedLists(api),
    demo?.started ? newestCommunity() : [],
  ]).catch(() => [[], []]);
  /** @type {(kind: Feed["kind"], named: Omit<Feed, "kind">[]) => Feed[]} */
  const feeds = (kind, named) => named.map(({ id, name }) => ({ kind, id, name }));
  return [
    ...(demo?.started ? demo.searches : []),
    ...feeds("list", lists),
    ...feeds("community", communities),
  ];
}

/**
 * Opens the first ones, and gives the way to add another.
 * @param {App} app
 * @param {HTMLElement} columns
 * @param {Kept[]} first
 */
export function keepColumns(app, columns, first) {
  /** @type {Map<string, { kept: Kept, column: HTMLElement }>} */
  const open = new Map();
  const save = () => saved.columns(app.me.id).set([...open.values()].map((it) => it.kept));
  const add = (/** @type {Kept} */ kept) => {
    const remove = () => {
      keepingFocus(column, () => column.remove());
      open.delete(keyOf(kept));
      save();
    };
    const column = typeof kept === "string" ? searchColumn(app, kept, remove) : feedColumn(app, kept, remove);
    open.set(keyOf(kept), { kept, column });
    return columns.appendChild(column);
  };
  first.forEach(add);
  return (/** @type {Kept} */ kept) => {
    reveal(open.get(keyOf(kept))?.column ?? add(kept));
    save();
  };
}

/** @param {Kept} kept */
function keyOf(kept) {
  return typeof kept === "string" ? `search ${kept}` : `${kept.kind} ${kept.id}`;
}
