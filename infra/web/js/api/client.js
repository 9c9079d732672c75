/** @import { Answer, Tweet, User } from "./types.js" */
/** @import { Page } from "../ui/paged-list.js" */
/** @import { Post } from "./posts.js" */
import { fetchJson, Unavailable } from "./http.js";
import { postsIn } from "./posts.js";

const USER_SHAPE = { "user.fields": "description,profile_image_url,public_metrics,connection_status" };
export const TWEET_SHAPE = {
  expansions:
    "author_id,attachments.media_keys,referenced_tweets.id.author_id,referenced_tweets.id.attachments.media_keys",
  "tweet.fields": "created_at,conversation_id,entities,in_reply_to_user_id,lang,public_metrics",
  "user.fields": "profile_image_url",
  "media.fields": "url,alt_text",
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
   * @param {string} action
   * @param {string} path
   * @param {Query} query
   * @returns {Promise<Page<User>>}
   */
  async users(action, path, query) {
    return pageOf(await this.get(action, path, { max_results: PAGE_SIZE, ...USER_SHAPE, ...query }));
  }

  /**
   * @param {string} id
   * @returns {Promise<Post>}
   */
  async post(id) {
    const answer = await this.get("Open a tweet", `/2/tweets/${id}`, TWEET_SHAPE);
    const [post] = postsIn({ data: [found(answer)], includes: answer.includes });
    if (!post) throw new Unavailable("This tweet is not available.");
    return post;
  }

  /**
   * @param {string} id An account's id, or `me`.
   * @returns {Promise<User>}
   */
  async user(id) {
    return found(await this.get("Open a profile", `/2/users/${id}`, USER_SHAPE));
  }
}

/**
 * What is missing or hidden comes as a 200 with `errors`.
 * @template Data
 * @param {Answer<Data>} answer
 */
function found({ data, errors }) {
  if (data) return data;
  const { resource_type, detail = "" } = errors?.[0] ?? {};
  const reason = /not available(: .*)/.exec(detail)?.[1] ?? ": it is deleted, or never was.";
  throw new Unavailable(`This ${resource_type === "user" ? "account" : "tweet"} is not available${reason}`);
}

/**
 * @template Item
 * @param {Answer<Item[]>} answer
 * @returns {Page<Item>}
 */
function pageOf(answer) {
  return { items: answer.errors ? found(answer) : (answer.data ?? []), next: answer.meta?.next_token };
}
