// Lists that are read a page at a time, and are not live.

/** @import { Query } from "../api/client.js" */
/** @import { Post } from "../api/posts.js" */
/** @import { User } from "../api/types.js" */
/** @import { App } from "../app.js" */
/** @import { Relation } from "./account.js" */
import { accountRow } from "./account.js";
import { PagedList } from "./paged-list.js";
import { tweetCard } from "./tweet.js";

/** @typedef {{ action: string, path: string, query?: Query, whenEmpty?: string }} Listing */

/**
 * @param {App} app
 * @param {Listing} listing
 */
export function postList(app, { action, path, query, whenEmpty = "No tweets here." }) {
  /** @type {PagedList<Post>} */
  const list = new PagedList({
    fetchPage: (pagination_token) => app.api.posts(action, path, { ...query, pagination_token }),
    render: (post) => tweetCard(app, post),
    whenEmpty: () => [whenEmpty],
  });
  return list.element;
}

/**
 * @param {App} app
 * @param {Listing} listing
 * @param {Relation} [relation] What each account's button changes.
 */
export function accountList(app, { action, path, query, whenEmpty = "No one here." }, relation) {
  /** @type {PagedList<User>} */
  const list = new PagedList({
    fetchPage: (pagination_token) => app.api.users(action, path, { ...query, pagination_token }),
    render: (user) => accountRow(app, user, relation),
    whenEmpty: () => [whenEmpty],
  });
  return list.element;
}
