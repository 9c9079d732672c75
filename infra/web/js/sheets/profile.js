/** @import { User } from "../api/types.js" */
/** @import { App } from "../app.js" */
/** @import { Relation } from "../ui/account.js" */
import { avatar, handle, lockMark } from "../ui/account.js";
import { button, toast } from "../ui/controls.js";
import { all, fill, h } from "../ui/dom.js";
import { keepingFocus } from "../ui/focus.js";
import { accountList, postList } from "../ui/lists.js";
import { nounFor } from "../ui/plural.js";
import { tabs } from "../ui/tabs.js";
import { tweetCard } from "../ui/tweet.js";
import { shelf } from "./lists.js";
import { profileActions } from "./profile-actions.js";
import { openProfileEditor } from "./profile-editor.js";

/**
 * @param {App} app
 * @param {string} id
 * @param {AbortSignal} until
 */
export async function profileSheet(app, id, until) {
  const element = h("div");
  const edit = button("Edit profile", () => openProfileEditor(app));
  const redraw = () => draw().catch(toast);
  const draw = async () => {
    const { user, pinned } = await app.api.profile(id);
    const pinnedCard = pinned && tweetCard(app, pinned, { context: "Pinned" });
    const isBlocked = user.connection_status?.includes("blocking");
    const actions = user.id === app.me.id ? { edit } : profileActions(app, user, redraw);
    for (const [name, action] of Object.entries(actions)) if (action) action.dataset.action = name;
    const focused = all(".profile button:focus", element)[0]?.dataset.action;
    keepingFocus(element, () => {
      fill(
        element,
        h("div", "profile stack", ...summary(user), h("div", "row wrap", ...Object.values(actions))),
        pinnedCard && h("ol", "items pinned", h("li", {}, pinnedCard)),
        isBlocked
          ? h("p", "notice", "You block this account, so neither sees the other's tweets.")
          : panels(app, user),
      );
      all(`[data-action="${focused}"]`, element)[0]?.focus();
    });
  };
  for (const type of ["profile", "accepted"]) app.addEventListener(type, redraw, { signal: until });
  await draw();
  return element;
}

/** @param {User} user */
function summary(user) {
  const { tweet_count, following_count, followers_count } = user.public_metrics;
  const count = (/** @type {number} */ number, /** @type {string} */ label) =>
    h("span", {}, h("b", {}, number.toLocaleString()), h("span", "faint", ` ${label}`));
  const followsYou = user.connection_status?.includes("followed_by") && h("span", "faint", " · follows you");
  return [
    h(
      "div",
      "row",
      avatar(user),
      h("div", {}, h("h2", "text", h("bdi", {}, user.name), lockMark(user)), handle(user), followsYou),
    ),
    !!user.description && h("p", { className: "text", dir: "auto" }, user.description),
    h(
      "p",
      "row wrap",
      count(tweet_count, nounFor(tweet_count, "tweet")),
      count(following_count, "following"),
      count(followers_count, nounFor(followers_count, "follower")),
    ),
  ];
}

/**
 * @param {App} app
 * @param {User} user
 */
function panels(app, user) {
  const path = `/2/users/${user.id}`;
  /** @type {(action: string, list: string) => HTMLElement} */
  const posts = (action, list) => postList(app, { action, path: `${path}/${list}` });
  /** @type {(action: string, list: string, relation?: Relation) => HTMLElement} */
  const users = (action, list, relation) => accountList(app, { action, path: `${path}/${list}` }, relation);
  return tabs({
    Tweets: () => posts("Tweets", "tweets"),
    Likes: () => posts("Likes", "liked_tweets"),
    Following: () => users("Following", "following"),
    Followers: () => users("Followers", "followers"),
    Lists: () => shelf(app, `${user.id}/owned_lists`, "No lists here."),
    ...(user.id === app.me.id && {
      Muted: () => users("Muted", "muting", "muting"),
      Blocked: () => users("Blocked", "blocking", "blocking"),
    }),
  });
}
