/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { TWEET_SHAPE } from "../api/client.js";
import { offerToFollowDemo } from "../local/demo.js";
import { composer } from "../ui/composer.js";
import { toast } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { latestReplies, showAmongLatestReplies } from "../ui/latest-replies.js";
import { PagedList } from "../ui/paged-list.js";
import { tweetCard } from "../ui/tweet.js";
import { CategoryFilter } from "./category-filter.js";
import { column } from "./column.js";

const PATH = "/2/users/me/timelines/reverse_chronological";
const EXPANSIONS = `${TWEET_SHAPE.expansions},latest_reply_ids`;
/** A page that is read sooner after a gap may lack what the socket has just passed over. */
const PAGES_LAG_MS = 2000;

/** @param {App} app */
export function homeColumn(app) {
  const filter = new CategoryFilter(() => list.reload());
  /** @type {string | undefined} Where the first page ended, and from then on where the socket has got to. */
  let syncToken;

  /** @type {PagedList<Post>} */
  const list = new PagedList({
    isByTime: true,
    keyOf: (post) => post.tweet.id,
    // The socket brings every category.
    render: (post) =>
      filter.admits(post.tweet) ? tweetCard(app, post, { footer: latestReplies(app, post) }) : undefined,
    async fetchPage(pagination_token) {
      const query = { expansions: EXPANSIONS, categories: filter.categories.join(), pagination_token };
      const page = await app.api.posts("Home", PATH, query);
      syncToken ??= page.syncToken;
      return page;
    },
    whenEmpty: () =>
      filter.categories.length > 0
        ? ["No such posts here yet."]
        : [
            h("p", {}, "Nothing here yet. Post something, or follow someone from Discover."),
            app.isLocal && offerToFollowDemo(app),
          ],
    onceLoaded: () =>
      app.live.subscribe({
        request: () => ({ channel: "home", sync_token: syncToken }),
        onEvent(event) {
          syncToken = event.sync_token ?? syncToken;
          if (event.type === "gap") setTimeout(() => list.reload(), PAGES_LAG_MS);
          app.receive(event, (post) => {
            showAmongLatestReplies(app, post);
            list.arrive(post);
          });
        },
      }),
  });
  list.element.addEventListener("leaving", ({ target }) => {
    const { id, key } = /** @type {HTMLElement} */ (target).dataset;
    if (key && key !== id) bringBack(app, list, key).catch(toast);
  });
  return column(
    app,
    {
      symbol: "home",
      title: "Home",
      tool: filter.button,
      filter: filter.form,
      marksNewPosts: true,
      lists: [list],
    },
    composer(app),
    list.element,
  );
}

/**
 * A tweet shows once, so a retweet that has gone may have stood in for the tweet itself or another retweet.
 * @param {App} app
 * @param {PagedList<Post>} list
 * @param {string} id
 */
async function bringBack(app, list, id) {
  const { data } = await app.api.get("Explain", "/2/users/me/timelines/explain", { tweet_id: id });
  if (data.in_home) list.arrive(await app.api.post(data.shown_as ?? id));
}
