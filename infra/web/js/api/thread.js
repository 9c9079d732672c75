/** @import { Api } from "./client.js" */
/** @import { Post } from "./posts.js" */
/** @import { Answer, Tweet } from "./types.js" */
import { TWEET_SHAPE } from "./client.js";
import { Unavailable } from "./http.js";
import { includedPost, postsIn } from "./posts.js";
import { whyUnavailable } from "./unavailable.js";

const REPLIES_PER_PAGE = "25";

/**
 * All but `replies` and `next` is on the first page only.
 * @typedef {object} ThreadPage
 * @property {Post[]} replies
 * @property {string} [next]
 * @property {Post} [focus]
 * @property {(Post | string)[]} ancestors Root first. A string says why one is not shown.
 * @property {string} [continuesAbove] The first ancestor's id, if it is not the root.
 */

/**
 * @param {Api} api
 * @param {string} id
 * @param {{ next?: string, withHidden?: boolean }} [options]
 * @returns {Promise<ThreadPage>}
 */
export async function readThread(api, id, { next, withHidden } = {}) {
  const query = {
    ...TWEET_SHAPE,
    max_results: REPLIES_PER_PAGE,
    pagination_token: next,
    include_hidden: withHidden ? "true" : undefined,
  };
  /** @type {Answer<Tweet[]>} */
  const answer = await api.get("Thread", `/2/tweets/${id}/thread`, query);
  const { includes, errors, meta: { ancestor_ids = [], more_ancestors, next_token } = {} } = answer;
  const missing = (/** @type {string} */ tweetId) => errors?.find((it) => it.resource_id === tweetId);
  if (missing(id)) throw new Unavailable(whyUnavailable(missing(id)));
  return {
    replies: postsIn(answer),
    next: next_token,
    focus: includedPost(id, includes),
    ancestors: ancestor_ids.map((above) => includedPost(above, includes) ?? whyUnavailable(missing(above))),
    continuesAbove: more_ancestors ? ancestor_ids[0] : undefined,
  };
}
