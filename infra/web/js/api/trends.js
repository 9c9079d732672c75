/** @import { Api } from "./client.js" */
/** @import { Answer, Trend } from "./types.js" */

const REMOVED = "/2/trends/removed";
export const CHART_HOURS = 24;
const HOUR_MS = 3_600_000;

/**
 * @typedef {object} Volume
 * @property {number[]} hours Tweets in each, oldest first.
 * @property {boolean} isWhole One request reads only so many tweets, so a busy trend lacks its earlier hours.
 */

/**
 * @param {Api} api
 * @param {number} most
 * @returns {Promise<Trend[]>}
 */
export async function readTrends(api, most) {
  return (await api.get("Trends", "/2/trends/by/woeid/1", { max_trends: String(most) })).data ?? [];
}

/**
 * The search that finds a trend's tweets.
 * @param {string} name
 */
export function queryFor(name) {
  return name.startsWith("#") ? name : `"${name.replaceAll('"', " ")}"`;
}

/**
 * @param {Api} api
 * @param {string} name
 * @returns {Promise<Volume>}
 */
export async function readVolume(api, name) {
  const start = (Math.floor(Date.now() / HOUR_MS) + 1 - CHART_HOURS) * HOUR_MS;
  const query = { query: queryFor(name), granularity: "hour", start_time: new Date(start).toISOString() };
  /** @type {Answer<{ tweet_count: number }[]>} */
  const { data = [], meta } = await api.get("Trends", "/2/tweets/counts/recent", query);
  return { hours: data.slice(-CHART_HOURS).map((it) => it.tweet_count), isWhole: !meta?.next_token };
}

/**
 * @param {Api} api
 * @returns {Promise<string[]>}
 */
export async function removedTrends(api) {
  /** @type {Answer<Trend[]>} */
  const { data = [] } = await api.get("Removed trends", REMOVED);
  return data.map((it) => it.trend_name);
}

/**
 * @param {Api} api
 * @param {string} trend_name
 * @param {string} [note]
 */
export function removeTrend(api, trend_name, note) {
  return api.send("Remove a trend", "POST", REMOVED, { trend_name, note });
}

/**
 * @param {Api} api
 * @param {string} name
 */
export function restoreTrend(api, name) {
  return api.send("Restore a trend", "DELETE", `${REMOVED}/${encodeURIComponent(name)}`);
}
