/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { openComposer } from "./composer.js";
import { iconButton } from "./controls.js";
import { confirmThen } from "./dialog.js";
import { fill, h } from "./dom.js";

const compact = new Intl.NumberFormat(undefined, { notation: "compact" });

/**
 * @param {App} app
 * @param {Post} post
 */
export function actionBar(app, post) {
  const { tweets } = app;
  const { id } = post.tweet;
  const buttons = {
    reply_count: iconButton("reply", "Reply", () => openComposer(app, { parent: post })),
    retweet_count: iconButton("retweet", "Retweet", () => tweets.toggle("retweets", id)),
    quote_count: iconButton("quote", "Quote", () => openComposer(app, { quoted: post })),
    like_count: iconButton("like", "Like", () => tweets.toggle("likes", id)),
  };
  const counters = /** @type {(keyof typeof buttons)[]} */ (Object.keys(buttons)).map((name) => ({
    name,
    label: buttons[name].appendChild(h("span")),
  }));
  const remove = () =>
    confirmThen("Delete", "The tweet goes from every timeline, for good.", () => tweets.delete(post.tweet));
  const isOwn = post.author.id === app.me.id;
  const bar = h("div", "actions", ...Object.values(buttons), isOwn && iconButton("delete", "Delete", remove));

  const draw = () => {
    const counts = tweets.counts(id);
    for (const { name, label } of counters) fill(label, !!counts?.[name] && compact.format(counts[name]));
    buttons.retweet_count.ariaPressed = String(tweets.has("retweets", id));
    buttons.like_count.ariaPressed = String(tweets.has("likes", id));
  };
  bar.dataset.counts = id;
  bar.addEventListener("redraw", draw);
  tweets.learn(post.tweet);
  draw();
  return bar;
}
