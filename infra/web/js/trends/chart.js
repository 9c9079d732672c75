/** @import { Volume } from "../api/trends.js" */
import { CHART_HOURS } from "../api/trends.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/plural.js";

/**
 * A bar for each hour, with the present one last. Each chart has its own scale, since it is there to show a rise.
 * @param {Volume} volume
 */
export function volumeChart({ hours, isWhole }) {
  const [total, most] = [hours.reduce((sum, it) => sum + it, 0), Math.max(1, ...hours)];
  const bars = hours.map((tweets) => {
    const bar = h("span", tweets > 0 ? "some" : "");
    bar.style.height = `${(100 * tweets) / most}%`;
    return bar;
  });
  const sum = `${isWhole ? "" : "At least "}${counted(total, "tweet")} in ${CHART_HOURS} hours`;
  const label = `${sum}, ${(hours.at(-1) ?? 0).toLocaleString()} of them in this hour`;
  return h("span", { className: "chart", role: "img", ariaLabel: label, title: label }, ...bars);
}
