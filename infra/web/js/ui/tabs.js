import { button } from "./controls.js";
import { fill, h } from "./dom.js";

/** @param {Record<string, () => HTMLElement>} panels By title. Each is made afresh when it is chosen. */
export function tabs(panels) {
  const panel = h("div");
  const buttons = Object.entries(panels).map(([title, open]) => {
    const choose = () => {
      for (const tab of buttons) tab.ariaPressed = String(tab.textContent === title);
      fill(panel, open());
    };
    return button(title, choose, "quiet");
  });
  buttons[0]?.click();
  return h("div", {}, h("div", "tabs row", ...buttons), panel);
}
