/** @import { Post } from "../api/posts.js" */
/** @import { ThreadPage } from "../api/thread.js" */
/** @import { App } from "../app.js" */
import { readThread } from "../api/thread.js";
import { button, toast } from "../ui/controls.js";
import { all, fill, h } from "../ui/dom.js";
import { keepingFocus } from "../ui/focus.js";
import { tweetCard } from "../ui/tweet.js";
import { inReadingOrder } from "./conversation.js";

/**
 * The replies below a tweet: the pages read so far, and what has come live.
 * @param {App} app
 * @param {Post} focus
 * @param {ThreadPage} firstPage
 * @param {AbortSignal} until
 */
export function repliesBelow(app, { tweet: { id, conversation_id, public_metrics } }, firstPage, until) {
  const list = h("ol", "items replies");
  let pages = [firstPage];
  let withHidden = false;
  /** @type {Post[]} */
  let live = [];
  /** @type {Map<string, HTMLElement | undefined>} */
  const rows = new Map();

  // Rows that are there stay as they are, and so keep the keyboard's focus.
  const draw = () => {
    const paged = pages.flatMap((page) => page.replies);
    /** @type {HTMLElement | null} */
    let next = null;
    for (const { post, depth } of inReadingOrder(id, paged, live).reverse()) {
      const isHidden = app.conversations.isHidden(post.tweet);
      if (rows.get(post.id)?.matches(".hidden-reply") === !isHidden) drop(post.id);
      if (isHidden && !withHidden) continue;
      if (!rows.has(post.id)) {
        const card = tweetCard(app, post, isHidden ? { context: "Hidden by the conversation's author" } : {});
        rows.set(post.id, card && list.insertBefore(h("li", isHidden ? "hidden-reply" : "", card), next));
      }
      const shown = rows.get(post.id);
      if (!shown?.parentNode) continue;
      shown.style.setProperty("--depth", String(depth));
      if (shown.nextSibling !== next && !shown.matches(":focus-within")) list.insertBefore(shown, next);
      next = shown;
    }
    more.hidden = !pages.at(-1)?.next;
    // No answer tells whether any is hidden.
    hiddenToggle.hidden = paged.length + live.length + public_metrics.reply_count === 0;
  };
  const drop = (/** @type {string} */ replyId) => {
    rows.get(replyId)?.remove();
    rows.delete(replyId);
  };
  const showMore = async () => {
    const [before, lastRow] = [pages, all("article", list).at(-1)];
    const page = await readThread(app.api, id, { next: before.at(-1)?.next, withHidden });
    pages = [...before, page];
    // The button moves out of sight, or goes.
    lastRow?.focus({ preventScroll: true });
    draw();
  };
  const readAgain = async (wanted = withHidden) => {
    const before = withHidden;
    const fresh = [await readThread(app.api, id, { withHidden: wanted })];
    while (fresh.length < pages.length && fresh.at(-1)?.next)
      fresh.push(await readThread(app.api, id, { next: fresh.at(-1)?.next, withHidden: wanted }));
    const isOvertaken = withHidden !== before;
    if (isOvertaken) return;
    [pages, withHidden] = [fresh, wanted];
    // From now on the pages speak for these, and say if one is hidden.
    live = live.filter((post) => !fresh.some((page) => page.replies.some((it) => it.id === post.id)));
    if (!withHidden) for (const [replyId, row] of rows) if (row?.matches(".hidden-reply")) drop(replyId);
    keepingFocus(list, draw);
  };
  const toggleHidden = async () => {
    await readAgain(!withHidden);
    fill(hiddenToggle, withHidden ? "Leave out hidden replies" : "Show hidden replies");
  };
  const hiddenToggle = button("Show hidden replies", toggleHidden, "quiet hidden-toggle");
  const more = h("div", "notice", button("Show more replies", showMore));

  app.conversations.addEventListener("hidden", () => keepingFocus(list, draw), { signal: until });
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
  return h("div", {}, list, more, hiddenToggle);
}
