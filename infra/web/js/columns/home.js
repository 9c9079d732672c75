/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { offerToFollowDemo } from "../local/demo.js";
import { composer } from "../ui/composer.js";
import { h } from "../ui/dom.js";
import { Feed } from "../ui/feed.js";
import { tweetCard } from "../ui/tweet.js";
import { column } from "./column.js";

/** @param {App} app */
export function homeColumn(app) {
  const path = `/2/users/${app.me.id}/timelines/reverse_chronological`;
  /** @type {string | undefined} Where the first page ended, and from then on where the socket has got to. */
  let syncToken;

  /** @type {Feed<Post>} */
  const feed = new Feed({
    isByTime: true,
    keyOf: (post) => post.tweet.id,
    render: (post) => tweetCard(app, post),
    async fetchPage(pagination_token) {
      const page = await app.api.posts("Home", path, { pagination_token });
      syncToken ??= page.syncToken;
      return page;
    },
    whenEmpty: () => [
      h("p", {}, "Nothing here yet. Post something, or follow someone from Discover."),
      app.isLocal && offerToFollowDemo(app),
    ],
    onceLoaded: () =>
      app.live.subscribe({
        request: () => ({ channel: "home", sync_token: syncToken }),
        onEvent(event) {
          syncToken = event.sync_token ?? syncToken;
          if (event.type === "gap") feed.reload();
          app.receive(event, (post) => feed.arrive(post));
        },
      }),
  });
  return column(app, { symbol: "home", title: "Home", feeds: [feed] }, composer(app), feed.element);
}
