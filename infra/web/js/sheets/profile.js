/** @import { Post } from "../api/posts.js" */
/** @import { User } from "../api/types.js" */
/** @import { App } from "../app.js" */
/** @import { Relation } from "../ui/account.js" */
import { accountRow, avatar, handle, relationButton } from "../ui/account.js";
import { button, toast } from "../ui/controls.js";
import { all, fill, h } from "../ui/dom.js";
import { PagedList } from "../ui/paged-list.js";
import { tweetCard } from "../ui/tweet.js";

/**
 * @param {App} app
 * @param {string} id
 */
export async function profileSheet(app, id) {
  const element = h("div");
  const draw = async () => {
    const user = await app.api.user(id);
    const isOwn = user.id === app.me.id;
    const change = (/** @type {Relation} */ relation) =>
      relationButton(app, user, relation, () => draw().catch(toast));
    const isBlocked = user.connection_status?.includes("blocking");
    const actions =
      !isOwn && h("div", "row wrap", !isBlocked && change("following"), change("muting"), change("blocking"));
    const focused = all(".profile button", element).findIndex((it) => it.matches(":focus"));
    fill(
      element,
      h("div", "profile stack", ...summary(user), actions),
      isBlocked
        ? h("p", "notice", "You block this account, so neither sees the other's tweets.")
        : tabs(app, user),
    );
    all(".profile button", element)[focused]?.focus();
  };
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
      h("div", {}, h("h2", "text", h("bdi", {}, user.name)), handle(user), followsYou),
    ),
    !!user.description && h("p", { className: "text", dir: "auto" }, user.description),
    h(
      "p",
      "row wrap",
      count(tweet_count, "tweets"),
      count(following_count, "following"),
      count(followers_count, "followers"),
    ),
  ];
}

/**
 * @param {App} app
 * @param {User} user
 */
function tabs(app, user) {
  const path = `/2/users/${user.id}`;
  /** @type {(title: string, list: string) => PagedList<Post>} */
  const posts = (title, list) =>
    new PagedList({
      fetchPage: (pagination_token) => app.api.posts(title, `${path}/${list}`, { pagination_token }),
      render: (post) => tweetCard(app, post),
      whenEmpty: () => ["No tweets here."],
    });
  /** @type {(title: string, list: string, relation?: Relation) => PagedList<User>} */
  const users = (title, list, relation) =>
    new PagedList({
      fetchPage: (pagination_token) => app.api.users(title, `${path}/${list}`, { pagination_token }),
      render: (other) => accountRow(app, other, relation),
      whenEmpty: () => ["No one here."],
    });
  const lists = {
    Tweets: () => posts("Tweets", "tweets"),
    Likes: () => posts("Likes", "liked_tweets"),
    Following: () => users("Following", "following"),
    Followers: () => users("Followers", "followers"),
    ...(user.id === app.me.id && {
      Muted: () => users("Muted", "muting", "muting"),
      Blocked: () => users("Blocked", "blocking", "blocking"),
    }),
  };

  const panel = h("div");
  const buttons = Object.entries(lists).map(([title, open]) => {
    const choose = () => {
      for (const tab of buttons) tab.ariaPressed = String(tab.textContent === title);
      fill(panel, open().element);
    };
    return button(title, choose, "quiet");
  });
  buttons[0]?.click();
  return h("div", {}, h("div", "tabs row", ...buttons), panel);
}
