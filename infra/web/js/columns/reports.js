/** @import { Named } from "../api/moderation.js" */
/** @import { Case, LogEntry } from "../api/types.js" */
/** @import { App } from "../app.js" */
/** @import { Page } from "../ui/paged-list.js" */
import { readLog, readQueue } from "../api/moderation.js";
import { caseCard } from "../moderation/case.js";
import { logCard } from "../moderation/log.js";
import { iconButton, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { PagedList } from "../ui/paged-list.js";
import { column } from "./column.js";

const VIEWS = { open: "Open", resolved: "Resolved", dismissed: "Dismissed", log: "Log" };
/** No socket channel tells of reports. */
const REFRESH_EVERY_MS = 60_000;

/** @param {App} app */
export function reportsColumn(app) {
  const { list, tool } = reportsView(app);
  // An open dialog may be about one of the cases.
  const isUndisturbed = () => list.isAtRest && !document.querySelector("dialog");
  setInterval(() => !document.hidden && isUndisturbed() && list.reload(), REFRESH_EVERY_MS);
  return column(app, { symbol: "report", title: "Reports", tool, lists: [list] }, list.element);
}

/**
 * The moderators' queue, and the log of what they have done. A community's staff get its part of each.
 * @param {App} app
 */
export function reportsView(app) {
  const view = select(VIEWS, { ariaLabel: "Show", onchange: () => list.reload() });
  /** @type {(token?: string) => Promise<Page<(Case | LogEntry) & Named>>} */
  const fetchPage = (token) =>
    view.value === "log" ? readLog(app.api, token) : readQueue(app.api, view.value, token);
  const list = new PagedList({
    fetchPage,
    render: (item) => ("action" in item ? logCard(item) : caseCard(app, item)),
    whenEmpty: () => [
      view.value === "log" ? "No moderator has done anything yet." : `No ${view.value} cases.`,
    ],
  });
  const refresh = iconButton("refresh", "Refresh reports", () => list.reload());
  return { list, tool: h("div", "row", view, refresh) };
}
