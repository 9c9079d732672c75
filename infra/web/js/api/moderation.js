/** @import { Api } from "./client.js" */
/** @import { Answer, Case, LogEntry, User } from "./types.js" */
/** @import { Page } from "../ui/paged-list.js" */
import { PAGE_SIZE } from "./client.js";
import { ApiError } from "./http.js";
import { found } from "./unavailable.js";

const LOG = "/2/moderation/log";
/** An id holds the time at which it was made, so no account has this one. */
const NO_ONE = "1";

/** @typedef {{ people: Map<string, User> }} Named The accounts that it names, by id, unless they are gone. */

/**
 * No route tells a token's roles, and which claim grants them is the stack's choice. The log also answers a
 * community's staff, so whoever may read it goes on to lift the suspension of an account that cannot exist.
 * Only the site's moderators get as far as being told so.
 * @param {Api} api
 */
export async function holdsModeratorRole(api) {
  try {
    await api.get("Sign in", LOG, { max_results: "1" });
    await api.send("Sign in", "PUT", `/2/users/${NO_ONE}/suspended`, { suspended: false });
    return true;
  } catch (error) {
    if (error instanceof ApiError && [403, 404].includes(error.status)) return error.status === 404;
    throw error;
  }
}

/**
 * @param {Api} api
 * @param {string} status
 * @param {string} [pagination_token]
 * @returns {Promise<Page<Case & Named>>}
 */
export async function readQueue(api, status, pagination_token) {
  const query = { status, max_results: PAGE_SIZE, pagination_token };
  /** @type {Answer<Case[]>} */
  const { data = [], meta } = await api.get("Reports", "/2/reports", query);
  const people = await lookUp(api, data.flatMap(namedIn));
  return { items: data.map((it) => ({ ...it, people })), next: meta?.next_token };
}

/**
 * A case with a page of its reports.
 * @param {Api} api
 * @param {string} id
 * @param {string} [pagination_token]
 * @returns {Promise<Case & Named & { next?: string }>}
 */
export async function readCase(api, id, pagination_token) {
  /** @type {Answer<Case>} */
  const answer = await api.get("Reports", `/2/reports/${id}`, { max_results: PAGE_SIZE, pagination_token });
  const it = found(answer);
  return { ...it, people: await lookUp(api, namedIn(it)), next: answer.meta?.next_token };
}

/**
 * @param {Api} api
 * @param {string} [pagination_token]
 * @returns {Promise<Page<LogEntry & Named>>}
 */
export async function readLog(api, pagination_token) {
  /** @type {Answer<LogEntry[]>} */
  const { data = [], meta } = await api.get("Log", LOG, { max_results: PAGE_SIZE, pagination_token });
  const named = data.flatMap((it) => [it.user_id, it.moderator_id]);
  const people = await lookUp(api, named);
  return { items: data.map((it) => ({ ...it, people })), next: meta?.next_token };
}

/** @param {Case} it */
function namedIn({ user_id, reports = [] }) {
  return [user_id, ...reports.map((report) => report.reporter_id)];
}

/**
 * @param {Api} api
 * @param {(string | undefined)[]} named A page names fewer than the 100 that one request takes.
 */
async function lookUp(api, named) {
  const ids = [...new Set(named)].filter(Boolean).join();
  /** @type {Answer<User[]>} */
  const { data = [] } = ids ? await api.get("Names", "/2/users", { ids }) : {};
  return new Map(data.map((user) => [user.id, user]));
}
