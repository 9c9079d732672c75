/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { staffChoices } from "./community.js";
import { openComposer } from "./composer.js";
import { button, toast } from "./controls.js";
import { conversationChoices } from "./conversation-choices.js";
import { confirmThen, openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { counted } from "./plural.js";
import { openReportForm } from "./report.js";
import { place } from "./text.js";
import { newestVersion } from "./tweet-body.js";

/** @typedef {[label: string, act: () => unknown]} Choice */

/**
 * @param {App} app
 * @param {Post} post
 */
export function openTweetMenu(app, post) {
  /** @type {Choice} */
  const report = ["Report", () => openReportForm(app, { tweet_id: post.tweet.id })];
  /** @type {Choice[]} */
  const choices = [
    ["See who liked it", () => location.assign(place.likers(post.tweet.id))],
    ...(post.author.id === app.me.id ? authorsChoices(app, newestVersion(post)) : [report]),
  ];
  const buttonFor = (/** @type {Choice} */ [label, act]) =>
    button(label, () => {
      dialog.close();
      return act();
    });
  const buttons = choices.map(buttonFor);
  const menu = h("div", "padded stack", ...buttons);
  const dialog = openDialog("This tweet", menu);
  dialog.classList.add("menu");
  buttons[0]?.focus();
  // These may take a request, so they come last, where they move nothing.
  const late = Promise.all([conversationChoices(app, post.tweet), staffChoices(app, post.tweet)]);
  late.then((groups) => menu.append(...groups.flat().map(buttonFor)), toast);
}

/**
 * @param {App} app
 * @param {Post} post
 * @returns {Choice[]}
 */
function authorsChoices(app, post) {
  const { id, edit_controls } = post.tweet;
  const isPinned = app.me.pinned_tweet_id === id;
  const togglePin = async () => {
    await app.changeProfile(isPinned ? "Unpin" : "Pin", { pinned_tweet_id: isPinned ? "" : id });
    toast(isPinned ? "It is no longer pinned." : "It is pinned to your profile.");
  };
  const remove = () =>
    confirmThen("Delete", "The tweet goes from every timeline, for good.", () =>
      app.tweets.delete(post.tweet),
    );
  /** @type {Choice[]} */
  const choices = [
    [isPinned ? "Unpin" : "Pin to your profile", togglePin],
    ["Delete", remove],
  ];
  // An edit can change nothing that the page shows of a poll.
  if (!post.poll && edit_controls?.edits_remaining && Date.now() < Date.parse(edit_controls.editable_until)) {
    const label = `Edit (${counted(edit_controls.edits_remaining, "edit")} left)`;
    choices.unshift([label, () => openComposer(app, { edited: post })]);
  }
  return choices;
}
