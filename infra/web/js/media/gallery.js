/** @import { Media } from "../api/types.js" */
import { isFilm } from "../api/posts.js";
import { h } from "../ui/dom.js";
import { mediaFrame } from "./frame.js";
import { openViewer } from "./viewer.js";

/**
 * A tweet's media. They have their size before they load, so nothing moves when they do.
 * @param {string} tweetId
 * @param {Media[]} media
 */
export function gallery(tweetId, media) {
  const pictures = media.filter((it) => !isFilm(it));
  const frames = media.map((it) => mediaFrame(tweetId, it, () => openViewer(tweetId, pictures, it)));
  const element = h("div", "media", ...frames);
  const { width, height } = media[0] ?? {};
  if (media.length === 1 && width && height) element.style.setProperty("--shape", String(width / height));
  return element;
}
