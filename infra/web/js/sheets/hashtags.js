/** @import { App } from "../app.js" */
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { followedHashtags, setFollowing } from "../ui/hashtag.js";
import { PagedList } from "../ui/paged-list.js";
import { place } from "../ui/text.js";

/** @param {App} app */
export function hashtagsSheet(app) {
  /** @type {PagedList<{ id: string }>} */
  const list = new PagedList({
    fetchPage: async () => ({ items: (await followedHashtags(app)).map((id) => ({ id })) }),
    render({ id: tag }) {
      const unfollow = button("Unfollow", async () => {
        await setFollowing(app, tag, false);
        await list.reload();
      });
      unfollow.ariaLabel = `Unfollow #${tag}`;
      const link = h("a", { href: place.search(`#${tag}`), dir: "auto" }, `#${tag}`);
      return h("div", "padded row", h("p", "text grow", link), unfollow);
    },
    whenEmpty: () => ["Search for a hashtag and press Follow. Its public tweets then reach your home."],
  });
  return list.element;
}
