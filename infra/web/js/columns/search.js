/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { form, iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { hashtagButton } from "../ui/hashtag.js";
import { PagedList } from "../ui/paged-list.js";
import { tweetCard } from "../ui/tweet.js";
import { catchingUp, column } from "./column.js";

export const SEARCH_PATH = "/2/tweets/search/all";

/**
 * @param {App} app
 * @param {string} query
 * @param {() => void} onRemoved
 */
export function searchColumn(app, query, onRemoved) {
  const life = new AbortController();

  /** @type {PagedList<Post>} */
  const list = new PagedList({
    isByTime: true,
    keyOf: (post) => post.tweet.id,
    render: (post) => tweetCard(app, post),
    fetchPage: (pagination_token) => app.api.posts("Search", SEARCH_PATH, { query, pagination_token }),
    whenEmpty: () => ["No tweet matches yet. New ones will show here as they are posted."],
    onceLoaded: () =>
      app.live.subscribe(
        catchingUp(list, { channel: "search", query }, (event) =>
          app.receive(event, (post) => list.arrive(post)),
        ),
        life.signal,
      ),
  });
  const close = iconButton("close", "Remove this search", () => {
    life.abort();
    onRemoved();
  });
  const tool = h("div", "row tools", hashtagButton(app, query, life.signal), close);
  return column(
    app,
    { symbol: "search", title: query, tool, marksNewPosts: true, lists: [list], until: life.signal },
    list.element,
  );
}

/**
 * @param {App} app
 * @param {(query: string) => void} onChosen
 */
export function askForSearch(app, onChosen) {
  const input = h("input", { required: true, ariaLabel: "Query", dir: "auto", autocapitalize: "none" });
  const choose = async () => {
    const query = input.value.trim();
    // A malformed query is refused here, where it can still be corrected.
    await app.api.get("Search", SEARCH_PATH, { query, max_results: "1" });
    dialog.close();
    onChosen(query);
  };
  const content = form(
    choose,
    h("div", "row", input, h("button", "primary", "Add column")),
    h(
      "p",
      "faint",
      'Such as: #coffee, "flat white", tea OR 茶, from:ada has:images, cats -is:retweet lang:en',
    ),
  );
  const dialog = openDialog("New search", h("div", "padded", content));
}
