/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
/** @import { Child } from "../ui/dom.js" */
import { TWEET_SHAPE } from "../api/client.js";
import { Unavailable } from "../api/http.js";
import { latestReplies, showAmongLatestReplies } from "../ui/latest-replies.js";
import { PagedList } from "../ui/paged-list.js";
import { tweetCard } from "../ui/tweet.js";
import { CategoryFilter } from "./category-filter.js";

const EXPANSIONS = `${TWEET_SHAPE.expansions},latest_reply_ids`;
/** A page that is read sooner after a gap may lack what the socket has just passed over. */
const PAGES_LAG_MS = 2000;

/**
 * @typedef {object} Timeline
 * @property {string} action
 * @property {string} path
 * @property {object} channel What names it in a `subscribe` frame.
 * @property {() => Child[]} whenEmpty
 * @property {AbortSignal} [until]
 */

/**
 * Home, a list or a community: its pages, and a subscription that goes on from where the first one ended.
 * @param {App} app
 * @param {Timeline} timeline
 */
export function liveTimeline(app, { action, path, channel, whenEmpty, until }) {
  const filter = new CategoryFilter(() => list.reload());
  /** @type {AbortController | undefined} There is one for as long as the reader may see the timeline. */
  let subscription;
  const stop = () => {
    subscription?.abort();
    subscription = undefined;
  };
  until?.addEventListener("abort", stop);

  const listenFrom = (/** @type {string | undefined} */ sync_token) => {
    subscription = new AbortController();
    app.live.subscribe(
      {
        request: () => ({ ...channel, sync_token }),
        onEvent(event) {
          sync_token = event.sync_token ?? sync_token;
          if (event.type === "gap") setTimeout(() => list.reload(), PAGES_LAG_MS);
          app.receive(event, (post) => {
            showAmongLatestReplies(app, post);
            list.arrive(post);
          });
        },
      },
      subscription.signal,
    );
  };

  /** @type {PagedList<Post>} */
  const list = new PagedList({
    isByTime: true,
    keyOf: (post) => post.tweet.id,
    // The socket brings every category.
    render: (post) =>
      filter.admits(post.tweet) ? tweetCard(app, post, { footer: latestReplies(app, post) }) : undefined,
    async fetchPage(pagination_token) {
      const query = { expansions: EXPANSIONS, categories: filter.categories.join(), pagination_token };
      const page = await app.api.posts(action, path, query).catch((error) => {
        if (error instanceof Unavailable) stop();
        throw error;
      });
      if (!subscription && !until?.aborted) listenFrom(page.syncToken);
      return page;
    },
    whenEmpty: () => (filter.categories.length > 0 ? ["No such posts here yet."] : whenEmpty()),
  });
  return { list, filter };
}
