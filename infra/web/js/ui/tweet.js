/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { pollView } from "../polls/view.js";
import { avatar } from "./account.js";
import { actionBar } from "./actions.js";
import { communityLabel } from "./community.js";
import { h } from "./dom.js";
import { replyLimit } from "./reply-settings.js";
import { place } from "./text.js";
import { openOnClick, quotation, tweetContent } from "./tweet-content.js";

/**
 * Nothing, if the tweet is known to be deleted: that news can overtake the tweet.
 * @param {App} app
 * @param {Post} post
 * @param {{ context?: string, footer?: HTMLElement }} [extras] A line above it, and a part below its buttons.
 */
export function tweetCard(app, post, { context = post.tweet.reason_text, footer } = {}) {
  const { id, tweet, author, retweeter } = post;
  if (app.tweets.isDeleted(id) || app.tweets.isDeleted(tweet.id)) return undefined;
  const limit = tweet.id === tweet.conversation_id && replyLimit(tweet);
  const card = h(
    "article",
    { className: "entry tweet", tabIndex: -1, onclick: openOnClick(tweet.id) },
    retweeter && h("p", "context faint", h("bdi", {}, retweeter.name), " retweeted"),
    communityLabel(app, tweet),
    context && h("p", "context faint", context),
    h("a", { href: place.user(author.id), tabIndex: -1, ariaHidden: "true" }, avatar(author)),
    h(
      "div",
      {},
      ...tweetContent(post),
      pollView(app, post),
      quotation(post),
      limit,
      actionBar(app, post),
      footer,
    ),
  );
  card.dataset.shows = `${id} ${tweet.id}`;
  return card;
}
