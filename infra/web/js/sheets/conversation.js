/** @import { Post } from "../api/posts.js" */
import { isOlder, referenced } from "../api/posts.js";

/**
 * All that answers a tweet, depth first and oldest first.
 * @param {string} id
 * @param {Iterable<Post>} conversation
 * @returns {{ post: Post, isDirect: boolean }[]}
 */
export function repliesTo(id, conversation) {
  const oldestFirst = [...conversation].sort((a, b) => (isOlder(a.id, b.id) ? -1 : 1));
  const byParent = Map.groupBy(oldestFirst, (post) => referenced(post.tweet, "replied_to"));
  /** @type {(parent: string) => { post: Post, isDirect: boolean }[]} */
  const below = (parent) =>
    (byParent.get(parent) ?? []).flatMap((post) => [{ post, isDirect: parent === id }, ...below(post.id)]);
  return below(id);
}
