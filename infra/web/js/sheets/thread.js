/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { referenced } from "../api/posts.js";
import { composer } from "../ui/composer.js";
import { toast } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { place } from "../ui/text.js";
import { tweetCard } from "../ui/tweet.js";
import { repliesTo } from "./conversation.js";

const MOST_ANCESTORS = 20;
const MOST_PAGES = 5;

/**
 * @param {App} app
 * @param {string} id
 * @param {AbortSignal} until
 */
export async function threadSheet(app, id, until) {
  const focus = await app.api.post(id);
  const query = `conversation_id:${focus.tweet.conversation_id}`;
  /** @type {Map<string, Post>} */
  const conversation = new Map();
  const replies = h("ol", "items");
  const note = h("div");
  /** @type {Map<string, HTMLElement | undefined>} */
  const rows = new Map();

  // Rows that are there stay as they are, and so keep the keyboard's focus.
  const draw = () => {
    /** @type {HTMLElement | null} */
    let next = null;
    for (const { post, isDirect } of repliesTo(focus, conversation).reverse()) {
      if (!rows.has(post.id)) {
        const added = row(app, post, isDirect ? "" : "nested");
        rows.set(post.id, added && replies.insertBefore(added, next));
      }
      const shown = rows.get(post.id);
      if (!shown?.parentNode) continue;
      // A reply can come before the tweet that it answers, and then has to move.
      if (shown.nextSibling !== next && !shown.matches(":focus-within")) replies.insertBefore(shown, next);
      next = shown;
    }
  };
  const search = async () => {
    let pagination_token;
    for (let pages = 0; pages === 0 || (pagination_token && pages < MOST_PAGES); pages++) {
      const page = await app.api.posts("Thread", "/2/tweets/search/all", {
        query,
        max_results: "100",
        pagination_token,
      });
      for (const post of page.items) conversation.set(post.id, post);
      pagination_token = page.next;
    }
    fill(
      note,
      pagination_token && h("p", "notice", "Only the newest replies of this conversation are shown."),
    );
    draw();
  };
  await search();
  const above = await ancestors(app, focus, conversation);

  app.live.subscribe(
    {
      request: () => ({ channel: "search", query }),
      onEvent(event) {
        if (event.type === "subscribed") search().catch(toast);
        app.receive(event, (post) => {
          conversation.set(post.id, post);
          draw();
        });
      },
    },
    until,
  );
  // It teaches Discover, and is no reason to withhold the thread.
  app.api.send("Click", "POST", `/2/users/${app.me.id}/clicks`, { tweet_id: id }).catch(toast);
  const opened = row(app, focus, "focus");
  const reply = composer(app, { parent: focus });
  opened?.addEventListener("leaving", () => fill(reply, h("p", "notice", "This tweet is gone.")));
  return h("div", "thread", h("ol", "items", ...above, opened), reply, replies, note);
}

/**
 * @param {App} app
 * @param {Post} focus
 * @param {Map<string, Post>} conversation
 */
async function ancestors(app, focus, conversation) {
  const rows = [];
  let id = referenced(focus.tweet, "replied_to");
  while (id && rows.length < MOST_ANCESTORS) {
    /** @type {Post | undefined} */
    const parent = conversation.get(id) ?? (await app.api.post(id).catch(() => undefined));
    rows.unshift(parent ? row(app, parent) : h("li", "padded faint", "An earlier tweet is not available."));
    id = parent && referenced(parent.tweet, "replied_to");
  }
  if (id) rows.unshift(h("li", "padded", h("a", { href: place.tweet(id) }, "Earlier tweets")));
  return rows;
}

/**
 * @param {App} app
 * @param {Post} post
 */
function row(app, post, className = "") {
  const card = tweetCard(app, post);
  return card && h("li", className, card);
}
