// A moderator takes a trend out, and puts it back.

/** @import { App } from "../app.js" */
import { removedTrends, removeTrend, restoreTrend } from "../api/trends.js";
import { button, iconButton } from "../ui/controls.js";
import { openForm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { PagedList } from "../ui/paged-list.js";
import { remarkField } from "../ui/report.js";

/**
 * @param {App} app
 * @param {string} name
 */
export function removeTrendButton(app, name) {
  return iconButton("close", `Remove the trend ${name}`, () => {
    const note = remarkField();
    const submit = () => removeTrend(app.api, name, note.value.trim() || undefined);
    openForm(
      { title: "Remove this trend", verb: "Remove", submit, onDone: () => app.reloadColumns() },
      h("p", "text", h("b", {}, h("bdi", {}, name)), " leaves everyone's trends. Its tweets stay."),
      h("label", {}, "Note for the log (optional)", note),
    );
  });
}

/** @param {App} app */
export function removedTrendsSheet(app) {
  /** @type {PagedList<{ id: string }>} */
  const list = new PagedList({
    fetchPage: async () => ({ items: (await removedTrends(app.api)).map((id) => ({ id })) }),
    render({ id: name }) {
      const restore = button("Restore", async () => {
        await restoreTrend(app.api, name);
        app.reloadColumns();
        await list.reload();
      });
      restore.ariaLabel = `Restore ${name}`;
      return h("div", "trend row", h("p", "text grow", h("bdi", {}, name)), restore);
    },
    whenEmpty: () => ["No trend has been removed."],
  });
  return list.element;
}
