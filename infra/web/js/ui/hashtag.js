/** @import { App } from "../app.js" */
import { button } from "./controls.js";
import { fill } from "./dom.js";

const PATH = "/2/users/me/followed_hashtags";

/**
 * Without their signs, newest first.
 * @param {App} app
 * @returns {Promise<string[]>}
 */
export async function followedHashtags(app) {
  const { data = [] } = await app.api.get("Hashtags", PATH);
  return data.map((/** @type {{ tag: string }} */ it) => it.tag);
}

/**
 * @param {App} app
 * @param {string} tag
 * @param {boolean} follows
 */
export async function setFollowing(app, tag, follows) {
  if (follows) await app.api.send("Follow a hashtag", "POST", PATH, { tag });
  else await app.api.send("Unfollow a hashtag", "DELETE", `${PATH}/${encodeURIComponent(tag)}`);
  app.reloadColumns();
}

/**
 * Nothing, unless the query is one hashtag and no more.
 * @param {App} app
 * @param {string} query
 * @param {AbortSignal} until
 */
export function hashtagButton(app, query, until) {
  const [, tag] = /^[#＃]([\p{L}\p{M}\p{N}\p{Join_Control}_]+)$/u.exec(query) ?? [];
  if (!tag) return undefined;
  let follows = false;
  const element = button("", async () => {
    await setFollowing(app, tag, !follows);
    draw(!follows);
  });
  const draw = (/** @type {boolean} */ now) => {
    follows = now;
    const verb = follows ? "Unfollow" : "Follow";
    fill(element, verb).ariaLabel = `${verb} #${tag}`;
  };
  // If this fails, the button offers to follow, which is safe to repeat.
  const lookUp = () =>
    followedHashtags(app).then(
      (tags) => draw(tags.map(folded).includes(folded(tag))),
      () => {},
    );
  app.addEventListener("reload", lookUp, { signal: until });
  draw(false);
  lookUp();
  return element;
}

/**
 * Nearly as the server folds it, which lists a tag as it was first typed: `CaféStraße` is `cafestrasse`.
 * @param {string} tag
 */
function folded(tag) {
  return tag
    .normalize("NFKD")
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, "")
    .toUpperCase();
}
