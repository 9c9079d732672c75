// The part of a tweet that an edit can change, shown in its newest version wherever it is on the page.

/** @import { Post } from "../api/posts.js" */
/** @import { Tweet } from "../api/types.js" */
import { gallery } from "../media/gallery.js";
import { all, h } from "./dom.js";
import { keepingFocus } from "./focus.js";
import { place, tweetText } from "./text.js";

/** @type {Map<string, Post>} Kept even for tweets that are not shown, since an edit can overtake its tweet. */
const edits = new Map();

/** @param {Pick<Tweet, "id" | "edited_at">} tweet */
export function isUnseenEdit({ id, edited_at = "" }) {
  return edited_at > (edits.get(id)?.tweet.edited_at ?? "");
}

/** @param {Post} post */
export function newestVersion(post) {
  return isUnseenEdit(post.tweet) ? post : (edits.get(post.tweet.id) ?? post);
}

/** @param {Post} post */
export function showEdit(post) {
  const { id } = post.tweet;
  if (!isUnseenEdit(post.tweet)) return;
  edits.set(id, post);
  for (const body of all(`[data-body="${id}"]`)) keepingFocus(body, () => body.replaceWith(tweetBody(post)));
  for (const link of all(`[data-excerpt="${id}"]`)) link.textContent = summary(post);
}

/** @param {Post} post */
export function tweetBody(post) {
  showEdit(post);
  const newest = newestVersion(post);
  const { id, category, edited_at } = newest.tweet;
  const labels = h(
    "p",
    "labels row",
    category && h("a", { className: "category", href: place.search(`category:${category}`) }, category),
    edited_at && h("a", { className: "faint", href: place.history(id), title: "Earlier versions" }, "edited"),
  );
  const body = h("div", "body", ...textAndMedia(newest), labels);
  body.dataset.body = id;
  return body;
}

/**
 * The tweet as one link.
 * @param {Post} post
 */
export function excerpt(post) {
  const { id } = post.tweet;
  showEdit(post);
  const link = h(
    "a",
    { className: "text", href: place.tweet(id), dir: "auto" },
    summary(newestVersion(post)),
  );
  link.dataset.excerpt = id;
  return link;
}

/** @param {Post} post */
export function textAndMedia({ tweet, media }) {
  return [!!tweet.text && tweetText(tweet), media.length > 0 && gallery(tweet.id, media)];
}

/** @param {Post} post */
function summary({ tweet, media }) {
  return tweet.text || tweet.category || (media[0]?.type === "video" ? "A video" : "A photo");
}
