// What a tweet shows and offers of the community that it was posted to.

/** @import { Tweet } from "../api/types.js" */
/** @import { App } from "../app.js" */
/** @import { Choice } from "./tweet-menu.js" */
import { isStaff } from "../api/communities.js";
import { confirmThen } from "./dialog.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { place } from "./text.js";

/**
 * Nothing, if it has none or that cannot be looked up.
 * @param {App} app
 * @param {Tweet} tweet
 */
export async function communityOf(app, { community_id }) {
  return community_id ? app.communities.get(community_id).catch(() => undefined) : undefined;
}

/**
 * @param {App} app
 * @param {Tweet} tweet
 */
export function communityLabel(app, tweet) {
  if (!tweet.community_id) return undefined;
  const link = h("a", { className: "faint", href: place.community(tweet.community_id) }, "A community");
  communityOf(app, tweet).then(
    (it) => it && fill(link, h("bdi", {}, it.name), it.access === "members" && " · members only"),
  );
  return h("p", "context community-label row faint", icon("community"), link);
}

/**
 * What its admins and moderators may do about another's post.
 * @param {App} app
 * @param {Tweet} tweet
 * @returns {Promise<Choice[]>}
 */
export async function staffChoices(app, tweet) {
  const community = await communityOf(app, tweet);
  if (!community || !isStaff(community) || tweet.author_id === app.me.id) return [];
  const remove = () =>
    confirmThen("Remove", "The post is deleted for good, and the log says that you did it.", () =>
      app.tweets.delete(tweet),
    );
  return [["Remove from the community", remove]];
}
