/** @import { Post } from "../api/posts.js" */
/** @import { User } from "../api/types.js" */
/** @import { App } from "../app.js" */
import { trendsSection } from "../trends/section.js";
import { accountRow } from "../ui/account.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { PagedList } from "../ui/paged-list.js";
import { tweetCard } from "../ui/tweet.js";
import { column } from "./column.js";

/** A ranking has no events, so it is asked for again, well within its rate limit. */
const REFRESH_EVERY_MS = 45_000;
const SUGGESTIONS = "3";

/** @param {App} app */
export function discoverColumn(app) {
  /** @type {PagedList<User>} */
  const accounts = new PagedList({
    async fetchPage() {
      const { items } = await app.api.users("Suggestions", "/2/users/me/suggestions", {
        max_results: SUGGESTIONS,
      });
      return { items };
    },
    render: (user) => accountRow(app, user),
    whenEmpty: () => ["No one to suggest for now."],
  });
  /** @type {PagedList<Post>} */
  const tweets = new PagedList({
    fetchPage: (pagination_token) => app.api.posts("Discover", "/2/users/me/discover", { pagination_token }),
    render: (post) => tweetCard(app, post),
    whenEmpty: () => ["Tweets from beyond your home show here, picked by what you like and whom you follow."],
  });

  const trends = trendsSection(app);
  const lists = [trends.list, accounts, tweets];
  const refresh = () => Promise.all(lists.map((list) => list.reload()));
  const refreshUnlessRead = () => !document.hidden && lists.every((list) => list.isAtRest) && refresh();
  setInterval(refreshUnlessRead, REFRESH_EVERY_MS);
  app.live.addEventListener("reconnected", refreshUnlessRead);
  return column(
    app,
    { symbol: "discover", title: "Discover", tool: iconButton("refresh", "Refresh", refresh), lists },
    trends.element,
    h("h3", {}, "Who to follow"),
    accounts.element,
    h("h3", {}, "Picked for you"),
    tweets.element,
  );
}
