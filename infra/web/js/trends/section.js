/** @import { Volume } from "../api/trends.js" */
/** @import { Trend } from "../api/types.js" */
/** @import { App } from "../app.js" */
import { ApiError } from "../api/http.js";
import { queryFor, readTrends, readVolume } from "../api/trends.js";
import { removeTrendButton } from "../moderation/trends.js";
import { fill, h } from "../ui/dom.js";
import { PagedList } from "../ui/paged-list.js";
import { counted } from "../ui/plural.js";
import { place } from "../ui/text.js";
import { volumeChart } from "./chart.js";

const MOST_TRENDS = 5;
/** A count reads up to 1,000 tweets, so it is not repeated with each refresh of the list. */
const VOLUME_KEPT_MS = 5 * 60_000;

/**
 * What is rising. On a stack whose trends are off, it never shows.
 * @param {App} app
 */
export function trendsSection(app) {
  const element = h("div", { className: "trends", role: "group", ariaLabel: "Trends", hidden: true });
  const volumeOf = volumeReader(app);
  let isOff = false;
  /** @type {PagedList<Trend & { id: string }>} */
  const list = new PagedList({
    async fetchPage() {
      try {
        const trends = isOff ? [] : await readTrends(app.api, MOST_TRENDS);
        return { items: trends.map((it) => ({ ...it, id: it.trend_name })) };
      } catch (error) {
        isOff = error instanceof ApiError && error.status === 403;
        throw error;
      } finally {
        element.hidden = isOff;
      }
    },
    render: (trend) => trendRow(app, trend, volumeOf(trend.trend_name)),
    whenEmpty: () => ["Nothing is rising just now."],
  });
  const removed = app.isModerator && h("a", { href: place.removedTrends }, "Removed trends");
  return { list, element: fill(element, h("h3", "row", h("span", "grow", "Trends"), removed), list.element) };
}

/**
 * @param {App} app
 * @param {Trend} trend
 * @param {Promise<Volume | undefined>} volume
 */
function trendRow(app, { trend_name: name, tweet_count }, volume) {
  const chart = h("span", "chart");
  volume.then((it) => it && chart.replaceWith(volumeChart(it)));
  const link = h("a", { className: "name", href: place.search(queryFor(name)) }, h("bdi", {}, name));
  const about = h("div", "grow", link, h("p", "faint", `${counted(tweet_count, "tweet")} in 4 hours`));
  return h("div", "trend row", about, chart, app.isModerator && removeTrendButton(app, name));
}

/** @param {App} app */
function volumeReader({ api }) {
  /** @type {Map<string, Promise<Volume | undefined>>} */
  const kept = new Map();
  return (/** @type {string} */ name) => {
    const known = kept.get(name);
    if (known) return known;
    // A trend is of use without its chart.
    const volume = readVolume(api, name).catch(() => undefined);
    kept.set(name, volume);
    setTimeout(() => kept.delete(name), VOLUME_KEPT_MS);
    return volume;
  };
}
