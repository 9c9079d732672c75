/** @import { Post } from "../api/posts.js" */
import { isOlder, referenced } from "../api/posts.js";

/** @typedef {{ post: Post, depth: number }} Reply */

/**
 * Puts the replies that came live where the thread route will have them: depth first, and oldest first.
 * One whose parent is not shown is left out, since it may be in another branch of the conversation.
 * @param {string} focusId
 * @param {Post[]} paged
 * @param {Post[]} live
 * @returns {Reply[]}
 */
export function inReadingOrder(focusId, paged, live) {
  const replies = paged.map((post) => ({ post, depth: post.tweet.depth ?? 1 }));
  const indexOf = (/** @type {string | undefined} */ id) => replies.findIndex((it) => it.post.id === id);
  for (const post of live.toSorted((a, b) => (isOlder(a.id, b.id) ? -1 : 1))) {
    const parentId = referenced(post.tweet, "replied_to");
    const parent = indexOf(parentId);
    if (post.retweeter || indexOf(post.id) >= 0 || (parent < 0 && parentId !== focusId)) continue;
    const depth = (replies[parent]?.depth ?? 0) + 1;
    const comesLater = (/** @type {Reply} */ other) =>
      other.depth < depth || (other.depth === depth && isOlder(post.id, other.post.id));
    const next = replies.findIndex((other, index) => index > parent && comesLater(other));
    replies.splice(next < 0 ? replies.length : next, 0, { post, depth });
  }
  return replies;
}
