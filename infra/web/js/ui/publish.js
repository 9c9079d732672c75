/** @import { Post } from "../api/posts.js" */
/** @import { Community } from "../api/types.js" */
/** @import { App } from "../app.js" */
/** @import { Attached } from "./attachments.js" */
import { showEdit } from "./tweet-body.js";

/**
 * @typedef {object} Draft
 * @property {string} text
 * @property {Attached} attached
 * @property {string} category
 * @property {string} replySettings Empty for everyone.
 * @property {boolean} isShared Whether a post to a community also goes to the author's followers.
 * @property {string} key New with each change. Sent again after a lost answer, a draft makes one tweet.
 */

/** @typedef {{ parent?: Post, quoted?: Post, edited?: Post, community?: Community }} About */

/**
 * @param {App} app
 * @param {Draft} draft
 * @param {About} about
 */
export async function publish(app, { text, attached, category, replySettings, isShared, key }, about) {
  const { parent, quoted, edited, community } = about;
  const { photos, uploads, poll } = attached;
  await Promise.all(uploads.map((upload) => upload.saveDescription()));
  const media = { items: photos, media_ids: uploads.map((upload) => upload.id) };
  if (edited) return showEdit(await app.api.edit(edited.tweet.id, { text, media }));
  const body = {
    text,
    category: category || undefined,
    media: photos.length + uploads.length > 0 ? media : undefined,
    poll,
    reply: parent && { in_reply_to_tweet_id: parent.tweet.id },
    reply_settings: replySettings || undefined,
    quote_tweet_id: quoted?.tweet.id,
    community_id: community?.id,
    share_with_followers: isShared || undefined,
  };
  await app.api.send(verbFor(about), "POST", "/2/tweets", body, { "idempotency-key": key });
  if (parent) app.tweets.count(parent.tweet.id, "reply_count", 1);
  if (quoted) app.tweets.count(quoted.tweet.id, "quote_count", 1);
}

/** @param {About} about */
export function verbFor({ parent, quoted, edited }) {
  if (edited) return "Save";
  if (parent) return "Reply";
  return quoted ? "Quote" : "Post";
}
