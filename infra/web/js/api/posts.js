/** @import { Answer, Includes, Media, Poll, Ranking, Tweet, User } from "./types.js" */

/**
 * A tweet joined with what it refers to.
 * @typedef {object} Post
 * @property {string} id For a retweet, the retweet's.
 * @property {Tweet} tweet For a retweet, the original.
 * @property {User} author
 * @property {Media[]} media
 * @property {Poll} [poll]
 * @property {Ranking} [ranking]
 * @property {User} [retweeter]
 * @property {User} [repliedTo]
 * @property {Post[]} [latestReplies]
 * @property {Post} [quoted] An answer reaches one step, so a retweeted quote lacks it.
 */

/**
 * @param {Answer<Tweet[]>} answer
 * @returns {Post[]}
 */
export function postsIn({ data = [], includes }) {
  return data.flatMap((tweet) => postOf(tweet, includes) ?? []);
}

/**
 * @param {Tweet | undefined} tweet
 * @param {Includes} [includes]
 * @returns {Post | undefined}
 */
export function postOf(tweet, includes = {}) {
  const user = (/** @type {string | undefined} */ id) => includes.users?.find((it) => it.id === id);
  const author = user(tweet?.author_id);
  if (!tweet || !author) return undefined;

  const latestReplies = tweet.latest_reply_ids?.flatMap((id) => includedPost(id, includes) ?? []);
  const originalId = referenced(tweet, "retweeted");
  if (originalId) {
    const original = includedPost(originalId, includes);
    return (
      original && { ...original, id: tweet.id, retweeter: author, latestReplies, ranking: tweet.ranking }
    );
  }
  const keys = tweet.attachments?.media_keys ?? [];
  return {
    id: tweet.id,
    tweet,
    author,
    media: keys.flatMap((key) => includes.media?.find((media) => media.media_key === key) ?? []),
    poll: includes.polls?.find((poll) => poll.id === tweet.id),
    ranking: tweet.ranking,
    latestReplies,
    repliedTo: user(tweet.in_reply_to_user_id),
    quoted: includedPost(referenced(tweet, "quoted"), includes),
  };
}

/**
 * @param {string | undefined} id
 * @param {Includes} [includes]
 */
export function includedPost(id, includes) {
  const tweet = includes?.tweets?.find((it) => it.id === id);
  return postOf(tweet, includes);
}

/**
 * @param {Tweet} tweet
 * @param {"replied_to" | "quoted" | "retweeted"} type
 */
export function referenced(tweet, type) {
  return tweet.referenced_tweets?.find((reference) => reference.type === type)?.id;
}

/**
 * Only an upload has this field. Its key does not tell, since a hosted photo's can look the same.
 * @param {Media} media
 */
export function isUpload(media) {
  return media.sensitive !== undefined;
}

/**
 * A hosted `animated_gif` is a video, as on X, but an uploaded one stays a picture.
 * @param {Media} media
 */
export function isFilm(media) {
  return media.type === "video" || (media.type === "animated_gif" && !isUpload(media));
}

/**
 * Ids are too large for a number.
 * @param {string} id
 * @param {string} other
 */
export function isOlder(id, other) {
  return BigInt(id) < BigInt(other);
}
