/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { h } from "../ui/dom.js";
import { PagedList } from "../ui/paged-list.js";
import { textAndMedia } from "../ui/tweet-body.js";

/**
 * A tweet's versions, newest first.
 * @param {App} app
 * @param {string} id
 */
export function historySheet(app, id) {
  /** @type {PagedList<Post>} */
  const list = new PagedList({
    fetchPage: (pagination_token) =>
      app.api.posts("History", `/2/tweets/${id}/history`, { pagination_token }),
    keyOf: ({ tweet }) => tweet.edited_at ?? "first",
    render(version) {
      const { edited_at, created_at } = version.tweet;
      const when = `${edited_at ? "Edited" : "Posted"} ${new Date(edited_at ?? created_at).toLocaleString()}`;
      return h("div", "padded", h("p", "faint", when), ...textAndMedia(version));
    },
    whenEmpty: () => ["No versions to show."],
  });
  return list.element;
}
