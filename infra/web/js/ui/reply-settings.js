/** @import { Tweet } from "../api/types.js" */
import { select } from "./controls.js";
import { h } from "./dom.js";

export function replySettingsField() {
  const labels = {
    "": "Everyone can reply",
    following: "People you follow or mention",
    mentionedUsers: "Only people you mention",
  };
  return select(labels, { ariaLabel: "Who can reply" });
}

/**
 * A note, if not everyone can reply in the tweet's conversation.
 * @param {Tweet} tweet
 */
export function replyLimit({ id, conversation_id, reply_settings = "everyone" }) {
  if (reply_settings === "everyone") return undefined;
  const host = id === conversation_id ? "the author" : "the conversation's author";
  // X's other settings let in no one else here, just as `mentionedUsers`.
  const tie = reply_settings === "following" ? "follows or mentioned" : "mentioned";
  return h("p", "reply-limit faint", `Only people ${host} ${tie} can reply.`);
}
