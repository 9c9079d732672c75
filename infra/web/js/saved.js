// What the page remembers. Who is signed in belongs to the tab, so that two tabs can be two accounts.

/** @import { Kept } from "./columns/kept.js" */

/** @typedef {{ subject: string, country?: string, moderator?: boolean }} LocalIdentity */
/** @typedef {LocalIdentity | { url: string, token: string }} Identity */

/**
 * @template Value
 * @param {Storage} storage
 * @param {string} name
 * @param {Value} fallback
 */
function saved(storage, name, fallback) {
  const key = `flockline.${name}`;
  return {
    get: () => /** @type {Value} */ (JSON.parse(storage.getItem(key) ?? "null") ?? fallback),
    set: (/** @type {Value} */ value) => storage.setItem(key, JSON.stringify(value)),
  };
}

export const identity = saved(sessionStorage, "identity", /** @type {Identity | null} */ (null));
export const subjects = saved(localStorage, "subjects", /** @type {string[]} */ ([]));
export const theme = saved(localStorage, "theme", "");

/**
 * The name is from when searches were the only columns to keep.
 * @param {string} accountId
 */
export function columns(accountId) {
  return saved(localStorage, `searches.${accountId}`, /** @type {Kept[] | null} */ (null));
}
