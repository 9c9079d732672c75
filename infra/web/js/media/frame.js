// One picture or video, in a tweet or in the viewer.

/** @import { Media } from "../api/types.js" */
import { renewedMedia } from "../api/links.js";
import { isFilm, isUpload } from "../api/posts.js";
import { button } from "../ui/controls.js";
import { all, fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { blurCanvas } from "./blurhash.js";
import { renewOnFailure } from "./renewing.js";

/** @type {Set<string>} The keys of sensitive media that the reader has asked to see. */
const uncovered = new Set();

/**
 * What is sensitive is not even fetched until the reader asks for it.
 * @param {string} tweetId
 * @param {Media} media
 * @param {() => void} [onOpen] With this, a picture is a button, and shows its small preview.
 */
export function mediaFrame(tweetId, media, onOpen) {
  const frame = h("div", "frame");
  const blur = media.blurhash ? blurCanvas(media.blurhash) : undefined;
  const urlOf = (/** @type {Media | undefined} */ it) => (onOpen && it?.preview_image_url) || it?.url;
  const noun = isFilm(media) ? "video" : "photo";

  const show = () => {
    const element = isFilm(media) ? film(media) : picture(media);
    renewOnFailure(
      element,
      () => (isUpload(media) ? renewedMedia(tweetId, media).then(urlOf) : undefined),
      () => fill(frame, h("p", "notice", media.alt_text || `The ${noun} cannot be loaded.`)),
    );
    // It would show through a transparent picture.
    element.onload = () => blur?.remove();
    element.src = urlOf(media) ?? "";
    if (!onOpen || isFilm(media)) return fill(frame, blur, element);
    const badge = media.type === "animated_gif" && h("span", "gif", "GIF");
    return fill(frame, blur, button(element, onOpen, "open"), badge);
  };
  if (!media.sensitive || uncovered.has(media.media_key)) return show();

  const uncover = () => {
    uncovered.add(media.media_key);
    for (const it of all(`[data-covers="${media.media_key}"]`)) it.dispatchEvent(new Event("uncover"));
    (all("button, video", frame)[0] ?? frame.closest("dialog"))?.focus();
  };
  const cover = button(h("span", "row", icon("hidden"), `Show sensitive ${noun}`), uncover, "cover");
  cover.dataset.covers = media.media_key;
  cover.addEventListener("uncover", show);
  return fill(frame, blur, cover);
}

/** @param {Media} media */
function picture({ alt_text }) {
  return h("img", { alt: alt_text || "A photo", loading: "lazy" });
}

/**
 * Another's host learns of the reader only if they play it.
 * @param {Media} media
 */
function film(media) {
  const preload = isUpload(media) ? "metadata" : "none";
  return h("video", { controls: true, playsInline: true, preload, ariaLabel: media.alt_text || "A video" });
}
