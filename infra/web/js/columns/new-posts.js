import { button } from "../ui/controls.js";
import { all, fill, h, reveal } from "../ui/dom.js";
import { counted } from "../ui/plural.js";

/**
 * Counts the posts that have arrived above what is being read, and leads up to them.
 * @param {HTMLElement} scroller
 */
export function newPostsMarker(scroller) {
  /** @type {HTMLElement[]} */
  let unseen = [];
  const goUp = () => {
    all("article", scroller).slice(0, 1).forEach(reveal);
    scroller.scrollTo(0, 0);
  };
  const marker = Object.assign(button("", goUp, "primary"), { hidden: true });
  const draw = () => {
    const { top } = scroller.getBoundingClientRect();
    unseen = unseen.filter((row) => row.isConnected && row.getBoundingClientRect().top < top);
    fill(marker, counted(unseen.length, "new post")).hidden = unseen.length === 0;
  };
  scroller.addEventListener("arrived", ({ target }) => unseen.push(/** @type {HTMLElement} */ (target)));
  for (const type of ["arrived", "leaving", "scroll"])
    scroller.addEventListener(type, () => unseen.length > 0 && requestAnimationFrame(draw));
  return h("div", "new-posts", marker);
}
