/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
/** @import { PagedList } from "../ui/paged-list.js" */
import { offerToFollowDemo } from "../local/demo.js";
import { composer } from "../ui/composer.js";
import { toast } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { column } from "./column.js";
import { liveTimeline } from "./timeline.js";

/** @param {App} app */
export function homeColumn(app) {
  const { list, filter } = liveTimeline(app, {
    action: "Home",
    path: "/2/users/me/timelines/reverse_chronological",
    channel: { channel: "home" },
    whenEmpty: () => [
      h("p", {}, "Nothing here yet. Post something, or follow someone from Discover."),
      app.isLocal && offerToFollowDemo(app),
    ],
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
