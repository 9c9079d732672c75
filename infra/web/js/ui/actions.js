/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { communityOf } from "./community.js";
import { openComposer } from "./composer.js";
import { iconButton } from "./controls.js";
import { fill, h } from "./dom.js";
import { openTweetMenu } from "./tweet-menu.js";

const compact = new Intl.NumberFormat(undefined, { notation: "compact" });

/**
 * @param {App} app
 * @param {Post} post
 */
export function actionBar(app, post) {
  const { tweets } = app;
  const { id } = post.tweet;
  // Such a post can be quoted only within its community, and cannot be retweeted.
  const membersOnly = communityOf(app, post.tweet).then((it) => (it?.access === "members" ? it : undefined));
  const buttons = {
    reply_count: iconButton("reply", "Reply", () => openComposer(app, { parent: post })),
    retweet_count: iconButton("retweet", "Retweet", () => tweets.toggle("retweeted", id)),
    quote_count: iconButton("quote", "Quote", async () =>
      openComposer(app, { quoted: post, community: await membersOnly }),
    ),
    like_count: iconButton("like", "Like", () => tweets.toggle("liked", id)),
  };
  const counters = /** @type {(keyof typeof buttons)[]} */ (Object.keys(buttons)).map((name) => ({
    name,
    label: buttons[name].appendChild(h("span")),
  }));
  const bookmark = iconButton("bookmark", "Bookmark", () => tweets.toggle("bookmarked", id));
  const more = iconButton("more", "More", () => openTweetMenu(app, post));
  const bar = h("div", "actions", ...Object.values(buttons), bookmark, more);
  let isPrivate = !!post.author.protected && post.author.id !== app.me.id;
  buttons.quote_count.disabled = isPrivate;
  if (isPrivate)
    buttons.retweet_count.title = buttons.quote_count.title = "A protected tweet cannot be shared";

  const draw = () => {
    const counts = tweets.counts(id);
    for (const { name, label } of counters) fill(label, !!counts?.[name] && compact.format(counts[name]));
    buttons.retweet_count.ariaPressed = String(tweets.is("retweeted", id));
    // A retweet from before the account was protected can still be undone.
    buttons.retweet_count.disabled = isPrivate && !tweets.is("retweeted", id);
    buttons.like_count.ariaPressed = String(tweets.is("liked", id));
    bookmark.ariaPressed = String(tweets.is("bookmarked", id));
  };
  membersOnly.then((community) => {
    if (!community) return;
    isPrivate = true;
    buttons.retweet_count.title = "A members-only post stays in its community";
    draw();
  });
  bar.dataset.counts = id;
  bar.addEventListener("redraw", draw);
  tweets.learn(post.tweet);
  draw();
  return bar;
}
