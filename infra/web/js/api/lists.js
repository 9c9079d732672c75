/** @import { Api } from "./client.js" */
/** @import { List, User } from "./types.js" */
import { found } from "./unavailable.js";

export const LIST_SHAPE = { "list.fields": "description,private,owner_id,member_count,follower_count" };
const MOST_PAGES = 10;

/**
 * @param {Api} api
 * @param {string} id
 * @returns {Promise<List & { owner?: User }>}
 */
export async function readList(api, id) {
  const answer = await api.get("List", `/2/lists/${id}`, { ...LIST_SHAPE, expansions: "owner_id" });
  return { ...found(answer), owner: answer.includes?.users?.[0] };
}

/**
 * @param {Api} api
 * @returns {Promise<List[]>}
 */
export async function pinnedLists(api) {
  return (await api.get("Lists", "/2/users/me/pinned_lists", LIST_SHAPE)).data ?? [];
}

/**
 * No route says whether one account follows a list or is on it, so its newest thousand are read.
 * @param {Api} api
 * @param {string} account
 * @param {"followed_lists" | "list_memberships"} shelf
 */
export async function listIds(api, account, shelf) {
  /** @type {Set<string>} */
  const ids = new Set();
  /** @type {string | undefined} */
  let pagination_token;
  for (let page = 0; page < MOST_PAGES; page++) {
    const { data = [], meta } = await api.get("Lists", `/2/users/${account}/${shelf}`, { pagination_token });
    for (const { id } of data) ids.add(id);
    pagination_token = meta?.next_token;
    if (!pagination_token) break;
  }
  return ids;
}
