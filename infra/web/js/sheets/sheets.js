/** @import { App } from "../app.js" */
/** @import { Kept } from "../columns/kept.js" */
import { reportsView } from "../columns/reports.js";
import { SEARCH_PATH } from "../columns/search.js";
import { removedTrendsSheet } from "../moderation/trends.js";
import { button, eventually } from "../ui/controls.js";
import { all, h, reveal } from "../ui/dom.js";
import { hashtagButton } from "../ui/hashtag.js";
import { accountList, postList } from "../ui/lists.js";
import { communitiesSheet } from "./communities.js";
import { communitySheet } from "./community.js";
import { followRequestsSheet } from "./follow-requests.js";
import { hashtagsSheet } from "./hashtags.js";
import { historySheet } from "./history.js";
import { listSheet } from "./list.js";
import { listsSheet } from "./lists.js";
import { mutedWordsSheet } from "./muted-words.js";
import { peopleSheet } from "./people.js";
import { profileSheet } from "./profile.js";
import { threadSheet } from "./thread.js";

/**
 * @typedef {object} Visit
 * @property {App} app
 * @property {AbortSignal} until The sheet's closing.
 * @property {(kept: Kept) => void} keep Closes the sheet, and adds a column.
 */

/**
 * @typedef {object} Sheet
 * @property {RegExp} address Its group, if any, is what the sheet is about.
 * @property {string} title
 * @property {(about: string, visit: Visit) => HTMLElement} content
 */

/** @type {Sheet[]} `place` makes these addresses. */
export const SHEETS = [
  {
    address: /^#tweet\/(\d+)$/,
    title: "Thread",
    content: (id, { app, until }) =>
      eventually(
        () => threadSheet(app, id, until),
        (sheet) => all(".focus article", sheet).forEach(reveal),
      ),
  },
  { address: /^#tweet\/(\d+)\/history$/, title: "History", content: (id, { app }) => historySheet(app, id) },
  {
    address: /^#tweet\/(\d+)\/likes$/,
    title: "Liked by",
    content: (id, { app }) => accountList(app, { action: "Likers", path: `/2/tweets/${id}/liking_users` }),
  },
  {
    address: /^#tweet\/(\d+)\/retweets$/,
    title: "Retweeted by",
    content: (id, { app }) =>
      accountList(app, { action: "Retweeters", path: `/2/tweets/${id}/retweeted_by` }),
  },
  {
    address: /^#user\/(\d+)$/,
    title: "Profile",
    content: (id, { app, until }) => eventually(() => profileSheet(app, id, until)),
  },
  {
    address: /^#user\/(\d+)\/followers$/,
    title: "Followers",
    content: (id, { app }) => accountList(app, { action: "Followers", path: `/2/users/${id}/followers` }),
  },
  { address: /^#people\/(.*)$/, title: "Find people", content: (typed, { app }) => peopleSheet(app, typed) },
  {
    address: /^#bookmarks$/,
    title: "Bookmarks",
    content: (_, { app }) =>
      postList(app, {
        action: "Bookmarks",
        path: "/2/users/me/bookmarks",
        whenEmpty: "Tweets that you bookmark show here. No one else sees them.",
      }),
  },
  {
    address: /^#follow-requests$/,
    title: "Follow requests",
    content: (_, { app }) => followRequestsSheet(app),
  },
  { address: /^#muted-words$/, title: "Muted words", content: (_, { app }) => mutedWordsSheet(app) },
  { address: /^#search\/(.+)$/, title: "Search", content: searchSheet },
  { address: /^#removed-trends$/, title: "Removed trends", content: (_, { app }) => removedTrendsSheet(app) },
  { address: /^#hashtags$/, title: "Followed hashtags", content: (_, { app }) => hashtagsSheet(app) },
  { address: /^#lists$/, title: "Lists", content: (_, { app }) => listsSheet(app) },
  {
    address: /^#list\/(\d+)$/,
    title: "List",
    content: (id, visit) => eventually(() => listSheet(id, visit)),
  },
  { address: /^#communities$/, title: "Communities", content: (_, { app }) => communitiesSheet(app) },
  {
    address: /^#community\/(\d+)$/,
    title: "Community",
    content: (id, visit) => eventually(() => communitySheet(id, visit)),
  },
  {
    address: /^#reports$/,
    title: "Reports",
    content(_, { app }) {
      const { list, tool } = reportsView(app);
      return h("div", {}, h("div", "filter", tool), list.element);
    },
  },
];

/**
 * @param {string} query
 * @param {Visit} visit
 */
function searchSheet(query, { app, keep, until }) {
  const buttons = [hashtagButton(app, query, until), button("Add column", () => keep(query))];
  return h(
    "div",
    {},
    h("div", "filter row", h("b", { className: "text grow", dir: "auto" }, query), ...buttons),
    postList(app, { action: "Search", path: SEARCH_PATH, query: { query }, whenEmpty: "No tweet matches." }),
  );
}
