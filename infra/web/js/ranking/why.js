/** @import { Ranking } from "../api/types.js" */
import { h } from "../ui/dom.js";

/** @type {Record<string, string>} For the signals whose names do not say it all. */
const MEANINGS = {
  age_hours: "since it was posted",
  pace_hours: "for your home to move on",
  affinity: "your interest in its author, 0 to 1",
  following: "1 if you follow its author",
  has_media: "1 with a picture or video",
  variety: "less for a repeated author or thread",
  seen: "1 puts it after all that is unseen",
};
const SOURCES = { home: "From your home.", discover: "From Discover, beyond your home." };
const figure = new Intl.NumberFormat(undefined, {
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
  maximumFractionDigits: 0,
});

/**
 * A tweet's score, and the signals that it was made from, by their names in formulas.
 * @param {Ranking} ranking
 */
export function whyThis({ score, signals, source }) {
  const rows = Object.entries(signals).map(([name, value]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("code", {}, name), MEANINGS[name] && h("p", "faint", MEANINGS[name])),
      h("td", {}, figure.format(value)),
    ),
  );
  const seen = !!signals.seen && " You have seen it, so it comes after what you have not.";
  return h(
    "details",
    "why",
    h("summary", "faint", "Why this?"),
    h("p", {}, h("b", {}, `Score ${figure.format(score)}.`), ` ${SOURCES[source]}`, seen),
    h("table", { ariaLabel: "Signals" }, ...rows),
  );
}
