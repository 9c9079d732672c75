/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { FormulaBox } from "../local/formula-box.js";
import { Impressions } from "../ranking/impressions.js";
import { whyThis } from "../ranking/why.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { PagedList } from "../ui/paged-list.js";
import { tweetCard } from "../ui/tweet.js";
import { column } from "./column.js";

const PATH = "/2/users/me/timelines/ranked";

/**
 * No timer reads it again, since what has been seen would sink under the reader's eyes.
 * @param {App} app
 */
export function forYouColumn(app) {
  const impressions = new Impressions(app.api);
  const startAgain = async () => {
    await list.reload();
    list.element.closest(".scroller")?.scrollTo(0, 0);
  };
  const formula = app.isLocal ? new FormulaBox(app, startAgain) : undefined;
  // What has been seen comes last under any formula, which would hide what the formula does.
  impressions.isPaused = () => !!formula?.isOpen;

  /** @type {PagedList<Post>} */
  const list = new PagedList({
    keyOf: (post) => post.tweet.id,
    async fetchPage(pagination_token) {
      if (!pagination_token) await impressions.send();
      // A later page can explain only if the first did, so all do.
      return app.api.posts("For you", PATH, { ranking: formula?.ranking, explain: "true", pagination_token });
    },
    render(post) {
      const card = tweetCard(app, post, { footer: post.ranking && whyThis(post.ranking) });
      if (card) impressions.watch(card, post.tweet.id);
      return card;
    },
    whenEmpty: () => ["The best of your home shows here, with a little from Discover."],
  });
  const tool = h("div", "row tools", formula?.button, iconButton("refresh", "Rank again", startAgain));
  const parts = { title: "For you", tool, filter: formula?.form, lists: [list] };
  return column(app, { symbol: "ranked", ...parts }, list.element);
}
