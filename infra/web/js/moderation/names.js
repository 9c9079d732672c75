/** @import { Named } from "../api/moderation.js" */
import { h } from "../ui/dom.js";
import { place } from "../ui/text.js";

/**
 * By username, since anyone can take another's name.
 * @param {Named} named
 * @param {string} id
 */
export function accountLink({ people }, id) {
  const user = people.get(id);
  return h("a", { href: place.user(id) }, user ? `@${user.username}` : `account ${id}`);
}

/**
 * "@ada", or "a tweet by @ada".
 * @param {Named & { user_id: string, tweet_id?: string }} about
 */
export function target(about) {
  const account = accountLink(about, about.user_id);
  return about.tweet_id
    ? [h("a", { href: place.tweet(about.tweet_id) }, "a tweet"), " by ", account]
    : [account];
}
