/** @import { Api } from "../api/client.js" */
import { ApiError } from "../api/http.js";

const LONGEST_USERNAME = 15;
const SUFFIXES = ["", "2", "3", "4", "5", "6", "7", "8", "9"];

/**
 * Creates the account for a name, if there is none yet.
 * @param {Api} api
 * @param {string} name
 */
export async function signUp(api, name) {
  for (const username of usernamesFor(name)) {
    try {
      return await api.send("Sign in", "POST", "/2/users", { name, username });
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 409)) throw error;
    }
  }
  throw new Error(`Another sign-in has @${usernamesFor(name)[0]}. Check the capitals, or pick another name.`);
}

/**
 * A name that can be a username is meant as one. "Zoé Ng" gives `zoe_ng`, then `zoe_ng2` and so on.
 * @param {string} name
 */
function usernamesFor(name) {
  if (/^\w+$/.test(name) && name.length <= LONGEST_USERNAME) return [name];
  const words = name
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const stem = words?.join("_") ?? "guest";
  const lastResort = String(Date.now() % 10_000);
  return [...SUFFIXES, lastResort].map(
    (suffix) => stem.slice(0, LONGEST_USERNAME - suffix.length).replace(/_$/, "") + suffix,
  );
}
