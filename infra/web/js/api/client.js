/** @import { Answer, Tweet, User } from "./types.js" */
/** @import { Page } from "../ui/paged-list.js" */
/** @import { Post } from "./posts.js" */
import { fetchJson, Unavailable } from "./http.js";
import { includedPost, postOf, postsIn } from "./posts.js";
import { found, whyUnavailable } from "./unavailable.js";

const USER_SHAPE = {
  "user.fields":
    "description,profile_image_url,protected,public_metrics,connection_status,retweets_off,pinned_tweet_id",
};
export const TWEET_SHAPE = {
  expansions:
    "author_id,attachments.media_keys,attachments.poll_ids,referenced_tweets.id.author_id,referenced_tweets.id.attachments.media_keys",
  "tweet.fields":
    "created_at,conversation_id,entities,in_reply_to_user_id,lang,public_metrics,viewer,category,edited_at,edit_controls,conversation_count,reply_settings,community_id",
  "user.fields": "profile_image_url,protected",
  "media.fields": "url,preview_image_url,alt_text,width,height,blurhash,sensitive",
  "poll.fields": "end_datetime,voting_status",
};
export const PAGE_SIZE = "20";

/** @typedef {Record<string, string | undefined>} Query */
/** @typedef {<T>(action: string, request: () => Promise<T>) => Promise<T>} Watcher */

/** The public API, as one account. Each request names its action, for the local stack's bill. */
export class Api {
  /** @type {Watcher} */
  watcher = (_, request) => request();
  #url;
  #headers;

  /**
   * @param {string} url
   * @param {string} token
   * @param {Record<string, string>} [headers]
   */
  constructor(url, token, headers = {}) {
    this.#url = url;
    this.#headers = { ...headers, authorization: `Bearer ${token}` };
  }

  /**
   * @param {string} action
   * @param {string} path
   * @param {Query} [query]
   * @returns {Promise<Answer<any>>}
   */
  get(action, path, query = {}) {
    const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
    return this.send(action, "GET", `${path}?${new URLSearchParams(given)}`);
  }

  /**
   * @param {string} action
   * @param {string} method
   * @param {string} path
   * @param {object} [body]
   * @param {Record<string, string>} [headers]
   * @returns {Promise<Answer<any>>}
   */
  send(action, method, path, body, headers) {
    return this.watcher(action, () =>
      fetchJson(method, this.#url + path, body, { ...this.#headers, ...headers }),
    );
  }

  /**
   * @param {string} action
   * @param {string} path
   * @param {Query} query
   * @returns {Promise<Page<Post> & { syncToken?: string }>}
   */
  async posts(action, path, query) {
    /** @type {Answer<Tweet[]>} */
    const answer = await this.get(action, path, { max_results: PAGE_SIZE, ...TWEET_SHAPE, ...query });
    return { ...pageOf(answer), items: postsIn(answer), syncToken: answer.meta?.sync_token };
  }

  /**
   * @template {User} Item
   * @param {string} action
   * @param {string} path
   * @param {Query} query
   * @returns {Promise<Page<Item>>}
   */
  users(action, path, query) {
    return this.page(action, path, { ...USER_SHAPE, ...query });
  }

  /**
   * @template Item
   * @param {string} action
   * @param {string} path
   * @param {Query} query
   * @returns {Promise<Page<Item>>}
   */
  async page(action, path, query) {
    return pageOf(await this.get(action, path, { max_results: PAGE_SIZE, ...query }));
  }

  /**
   * @param {string} id
   * @returns {Promise<Post>}
   */
  async post(id) {
    return postIn(await this.get("Open a tweet", `/2/tweets/${id}`, TWEET_SHAPE));
  }

  /**
   * @param {string} id
   * @param {object} changes
   */
  async edit(id, changes) {
    return postIn(
      await this.send("Edit", "PATCH", `/2/tweets/${id}?${new URLSearchParams(TWEET_SHAPE)}`, changes),
    );
  }

  /**
   * @param {string} action
   * @param {Record<string, string | boolean>} changes
   * @returns {Promise<User>}
   */
  async changeProfile(action, changes) {
    return found(await this.send(action, "PATCH", `/2/users/me?${new URLSearchParams(USER_SHAPE)}`, changes));
  }

  /** @returns {Promise<User>} */
  async me() {
    return found(await this.get("Sign in", "/2/users/me", USER_SHAPE));
  }

  /**
   * @param {string} id
   * @returns {Promise<{ user: User, pinned?: Post }>}
   */
  async profile(id) {
    const query = { ...TWEET_SHAPE, ...USER_SHAPE, expansions: `${TWEET_SHAPE.expansions},pinned_tweet_id` };
    const answer = await this.get("Open a profile", `/2/users/${id}`, query);
    const user = found(answer);
    const includes = { ...answer.includes, users: [user, ...(answer.includes?.users ?? [])] };
    return { user, pinned: includedPost(user.pinned_tweet_id, includes) };
  }
}

/** @param {Answer<Tweet>} answer */
function postIn(answer) {
  const post = postOf(found(answer), answer.includes);
  if (!post) throw new Unavailable(whyUnavailable());
  return post;
}

/**
 * @template Item
 * @param {Answer<Item[]>} answer
 * @returns {Page<Item>}
 */
function pageOf(answer) {
  return { items: answer.errors ? found(answer) : (answer.data ?? []), next: answer.meta?.next_token };
}
