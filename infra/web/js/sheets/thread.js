/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { readThread } from "../api/thread.js";
import { composer } from "../ui/composer.js";
import { toast } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { counted } from "../ui/plural.js";
import { place } from "../ui/text.js";
import { tweetCard } from "../ui/tweet.js";
import { repliesBelow } from "./replies.js";

/**
 * @param {App} app
 * @param {string} id
 * @param {AbortSignal} until
 */
export async function threadSheet(app, id, until) {
  const page = await readThread(app.api, id);
  // A retweet's thread is its original's, and does not include the retweet.
  const focus = page.focus ?? (await app.api.post(id));
  // It teaches Discover, and is no reason to withhold the thread.
  app.api.send("Click", "POST", "/2/users/me/clicks", { tweet_id: id }).catch(toast);

  const earlier =
    page.continuesAbove &&
    h("li", "padded", h("a", { href: place.tweet(page.continuesAbove) }, "Earlier tweets"));
  const above = page.ancestors.map((it) =>
    typeof it === "string" ? h("li", "padded faint", it) : row(app, it),
  );
  const opened = row(app, focus, "focus");
  opened?.append(totals(app, focus));
  const reply = composer(app, { parent: focus });
  opened?.addEventListener("leaving", () => fill(reply, h("p", "notice", "This tweet is gone.")));
  const replies = repliesBelow(app, focus, page, until);
  return h("div", "thread", h("ol", "items", earlier, ...above, opened), reply, replies);
}

/**
 * @param {App} app
 * @param {Post} post
 */
function totals(app, { tweet: { id } }) {
  const likes = h("a", { href: place.likers(id) });
  const retweets = h("a", { href: place.retweeters(id) });
  const replies = h("span");
  const element = h("p", "totals row wrap faint", likes, retweets, replies);
  const draw = () => {
    const { like_count = 0, retweet_count = 0, conversation_count } = app.tweets.counts(id) ?? {};
    fill(likes, counted(like_count, "like"));
    fill(retweets, counted(retweet_count, "retweet"));
    fill(
      replies,
      !!conversation_count && `${counted(conversation_count, "reply", "replies")} in the conversation`,
    );
  };
  element.dataset.counts = id;
  element.addEventListener("redraw", draw);
  draw();
  return element;
}

/**
 * @param {App} app
 * @param {Post} post
 */
function row(app, post, className = "") {
  const card = tweetCard(app, post);
  return card && h("li", className, card);
}
