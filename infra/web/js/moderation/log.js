/** @import { Named } from "../api/moderation.js" */
/** @import { LogEntry } from "../api/types.js" */
import { h } from "../ui/dom.js";
import { ago } from "../ui/time.js";
import { accountLink, target } from "./names.js";

/** @type {Record<string, string>} */
const DEEDS = {
  suspend: "suspended",
  unsuspend: "lifted the suspension of",
  withhold: "withheld",
  delete: "deleted",
  erase: "erased",
  resolve: "resolved the reports of",
  dismiss: "dismissed the reports of",
  ban: "banned",
  remove: "removed",
  dissolve: "deleted the community of",
  reopen: "reopened the reports of",
  remove_trend: "removed the trend",
  restore_trend: "restored the trend",
};

/** @param {LogEntry & Named} entry */
export function logCard(entry) {
  const { action, moderator_id, moderator_subject, country_codes, note, created_at } = entry;
  const who = moderator_id
    ? accountLink(entry, moderator_id)
    : h("bdi", {}, moderator_subject ?? "A moderator");
  const deed = country_codes?.length === 0 ? "stopped withholding" : (DEEDS[action] ?? action);
  const where = !!country_codes?.length && ` in ${country_codes.join(", ")}`;
  const from = ["ban", "remove"].includes(action) && " from a community";
  const { user_id, trend_name } = entry;
  const object = user_id ? target({ ...entry, user_id }) : [h("b", {}, h("bdi", {}, trend_name))];
  const what = h("p", "grow", who, ` ${deed} `, ...object, where, from);
  return h(
    "article",
    { className: "logged stack", tabIndex: -1 },
    h("div", "news", what, h("span", "when faint", ago(created_at))),
    !!note && h("p", { className: "text faint", dir: "auto" }, note),
  );
}
