// The URL of an upload is signed and soon expires. Reading its tweet or account again gives a new one.

/** @import { Api, Query } from "./client.js" */
/** @import { Answer, Media, User } from "./types.js" */
import { TWEET_SHAPE } from "./client.js";

/** A picture can be in many places on the page, which all fail at about the same time. */
const SHARED_FOR_MS = 5000;

/** @type {Api | undefined} */
let source;
/** @type {Map<string, Promise<Answer<any> | undefined>>} */
const recent = new Map();

/** @param {Api} api */
export function renewLinksWith(api) {
  source = api;
}

/** @param {string} url */
export function isSigned(url) {
  return url.includes("X-Amz-Signature=");
}

/**
 * Nothing, if the tweet can no longer be read or no longer has it.
 * @param {string} tweetId
 * @param {Media} media
 */
export async function renewedMedia(tweetId, { media_key }) {
  const query = { expansions: "attachments.media_keys", "media.fields": TWEET_SHAPE["media.fields"] };
  const answer = await read(`/2/tweets/${tweetId}`, query);
  return answer?.includes?.media?.find((it) => it.media_key === media_key);
}

/** @param {string} userId */
export async function renewedProfilePicture(userId) {
  /** @type {Answer<User> | undefined} */
  const answer = await read(`/2/users/${userId}`, { "user.fields": "profile_image_url" });
  return answer?.data?.profile_image_url;
}

/**
 * @param {string} path
 * @param {Query} query
 */
function read(path, query) {
  if (source && !recent.has(path)) {
    const answer = source.get("Renew a picture", path, query).catch(() => undefined);
    recent.set(path, answer);
    setTimeout(() => recent.delete(path), SHARED_FOR_MS);
  }
  return recent.get(path);
}
