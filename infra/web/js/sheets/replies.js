/** @import { Post } from "../api/posts.js" */
/** @import { ThreadPage } from "../api/thread.js" */
/** @import { App } from "../app.js" */
import { readThread } from "../api/thread.js";
import { button, toast } from "../ui/controls.js";
import { all, h } from "../ui/dom.js";
import { tweetCard } from "../ui/tweet.js";
import { inReadingOrder } from "./conversation.js";

/**
 * The replies below a tweet: the pages read so far, and what has come live.
 * @param {App} app
 * @param {Post} focus
 * @param {ThreadPage} firstPage
 * @param {AbortSignal} until
 */
export function repliesBelow(app, { tweet: { id, conversation_id } }, firstPage, until) {
  const list = h("ol", "items replies");
  let pages = [firstPage];
  /** @type {Post[]} */
  const live = [];
  /** @type {Map<string, HTMLElement | undefined>} */
  const rows = new Map();

  // Rows that are there stay as they are, and so keep the keyboard's focus.
  const draw = () => {
    const paged = pages.flatMap((page) => page.replies);
    /** @type {HTMLElement | null} */
    let next = null;
    for (const { post, depth } of inReadingOrder(id, paged, live).reverse()) {
      if (!rows.has(post.id)) {
        const card = tweetCard(app, post);
        rows.set(post.id, card && list.insertBefore(h("li", {}, card), next));
      }
      const shown = rows.get(post.id);
      if (!shown?.parentNode) continue;
      shown.style.setProperty("--depth", String(depth));
      if (shown.nextSibling !== next && !shown.matches(":focus-within")) list.insertBefore(shown, next);
      next = shown;
    }
    more.hidden = !pages.at(-1)?.next;
  };
  const showMore = async () => {
    const [before, lastRow] = [pages, all("article", list).at(-1)];
    const page = await readThread(app.api, id, before.at(-1)?.next);
    pages = [...before, page];
    // The button moves out of sight, or goes.
    lastRow?.focus({ preventScroll: true });
    draw();
  };
  const readAgain = async () => {
    const fresh = [await readThread(app.api, id)];
    while (fresh.length < pages.length && fresh.at(-1)?.next)
      fresh.push(await readThread(app.api, id, fresh.at(-1)?.next));
    pages = fresh;
    draw();
  };
  const more = h("div", "notice", button("Show more replies", showMore));

  app.live.subscribe(
    {
      request: () => ({ channel: "search", query: `conversation_id:${conversation_id}` }),
      onEvent(event) {
        if (event.type === "subscribed") readAgain().catch(toast);
        app.receive(event, (post) => {
          live.push(post);
          draw();
        });
      },
    },
    until,
  );
  draw();
  return h("div", {}, list, more);
}
