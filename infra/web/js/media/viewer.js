/** @import { Media } from "../api/types.js" */
import { iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { keepingFocus } from "../ui/focus.js";
import { mediaFrame } from "./frame.js";

/**
 * A tweet's pictures, whole and one at a time.
 * @param {string} tweetId
 * @param {Media[]} pictures
 * @param {Media} first
 */
export function openViewer(tweetId, pictures, first) {
  let index = pictures.indexOf(first);
  const figure = h("figure");
  const position = h("span", { className: "faint", role: "status" });
  const draw = () => {
    const media = pictures[index] ?? first;
    const caption = !!media.alt_text && h("figcaption", { className: "text", dir: "auto" }, media.alt_text);
    keepingFocus(figure, () => fill(figure, mediaFrame(tweetId, media), caption));
    fill(position, `${index + 1} of ${pictures.length}`);
  };
  const step = (/** @type {number} */ direction) => {
    index = (index + direction + pictures.length) % pictures.length;
    draw();
  };

  const dialog = openDialog("Picture", figure);
  dialog.classList.add("viewer");
  draw();
  if (pictures.length === 1) return;
  const previous = iconButton("back", "Previous picture", () => step(-1));
  const next = iconButton("forward", "Next picture", () => step(1));
  dialog.querySelector("h2")?.after(previous, position, next);
  dialog.onkeydown = ({ key, altKey, metaKey }) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (direction && !altKey && !metaKey) step(direction);
  };
}
