/** @import { Tweet } from "../api/types.js" */
/** @import { App } from "../app.js" */
/** @import { Choice } from "./tweet-menu.js" */
import { toast } from "./controls.js";
import { dropFromLatestReplies } from "./latest-replies.js";

/**
 * What a tweet's menu offers about its conversation.
 * @param {App} app
 * @param {Tweet} tweet
 */
export async function conversationChoices({ conversations }, tweet) {
  const [isMuted, mayHide] = await Promise.all([conversations.isMuted(tweet), conversations.mayHide(tweet)]);
  const isHidden = conversations.isHidden(tweet);
  const toggleMute = async () => {
    await conversations.setMuted(tweet, !isMuted);
    toast(isMuted ? "This conversation notifies you again." : "This conversation no longer notifies you.");
  };
  const toggleHidden = async () => {
    await conversations.setHidden(tweet, !isHidden);
    if (!isHidden) dropFromLatestReplies(tweet.id);
    toast(isHidden ? "The reply is back in the thread." : "The reply is hidden from the thread.");
  };
  /** @type {Choice[]} */
  const choices = [[isMuted ? "Unmute conversation" : "Mute conversation", toggleMute]];
  if (mayHide) choices.push([isHidden ? "Unhide reply" : "Hide reply", toggleHidden]);
  return choices;
}
