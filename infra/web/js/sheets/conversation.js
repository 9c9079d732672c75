/** @import { Post } from "../api/posts.js" */
import { isOlder, referenced } from "../api/posts.js";

/**
 * All that answers a tweet, depth first and oldest first. Replies to a tweet that is deleted or hidden could
 * belong anywhere, so they show only under the conversation's first tweet, after the others.
 * @param {Post} focus
 * @param {Map<string, Post>} conversation
 * @returns {{ post: Post, isDirect: boolean }[]}
 */
export function repliesTo({ tweet: { id, conversation_id } }, conversation) {
  const oldestFirst = [...conversation.values()].sort((a, b) => (isOlder(a.id, b.id) ? -1 : 1));
  const byParent = Map.groupBy(oldestFirst, (post) => referenced(post.tweet, "replied_to"));
  /** @type {(parent: string) => { post: Post, isDirect: boolean }[]} */
  const below = (parent) =>
    (byParent.get(parent) ?? []).flatMap((post) => [
      { post, isDirect: parent === id || !conversation.has(parent) },
      ...below(post.id),
    ]);
  const missing = [...byParent.keys()].flatMap((it) =>
    it && it !== id && !conversation.has(it) ? [it] : [],
  );
  return [id, ...(id === conversation_id ? missing : [])].flatMap(below);
}
