/** @import { Api } from "../api/client.js" */
/** @import { Bill } from "./ledger.js" */
import { button, toast } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { counted } from "../ui/plural.js";
import { Ledger } from "./ledger.js";
import { local } from "./stack.js";

const REFRESH_EVERY_MS = 1000;
const MOST_BILLS = 50;

/**
 * The local stack's queue depths, and what each of the page's actions cost.
 * @param {Api} api
 */
export function meter(api) {
  const bills = h("tbody");
  const latest = button("Costs", () => showBills(bills), "quiet");
  latest.title = "What each action cost";
  const ledger = new Ledger((bill) => {
    const { read_units, write_units } = bill.total;
    const actions = bill.actions.replace(/^([^,]+), .*,.*/, "$1 and more");
    fill(
      latest,
      h("b", {}, actions),
      `${counted(read_units, "read unit")} and ${counted(write_units, "write unit")}`,
    );
    bills.prepend(billRow(bill));
    bills.rows[MOST_BILLS]?.remove();
  });
  api.watcher = (action, request) => ledger.watch(action, request);

  const depths = h("ul", { className: "row", ariaLabel: "Queue depths" });
  const pause = h("input", { type: "checkbox", onchange: () => local.setPaused(pause.checked).catch(toast) });
  const refresh = async () => {
    const queues = Object.entries(await local.queues());
    fill(
      depths,
      ...queues.map(([name, depth]) =>
        h("li", depth ? "busy" : "", `${name.replace(/Queue$/, "")} ${depth}`),
      ),
    );
  };
  // The connection's banner already says when the server is away.
  setInterval(() => document.hidden || refresh().catch(() => fill(depths)), REFRESH_EVERY_MS);
  Promise.all([local.isPaused(), refresh()]).then(([checked]) => Object.assign(pause, { checked }), toast);
  return h(
    "footer",
    "meter row",
    h("b", {}, "Queues"),
    depths,
    h("label", "row", pause, "Pause consumers"),
    latest,
  );
}

/** @param {Bill} bill */
function billRow({ actions, total, byFunction }) {
  const parts = byFunction
    .map(([name, used]) => `${name} ${used.read_units}/${used.write_units}`)
    .join(" · ");
  const numbers = [total.read_units, total.write_units, total.invocations];
  return h(
    "tr",
    {},
    h("td", {}, actions, h("p", "faint", parts)),
    ...numbers.map((it) => h("td", {}, String(it))),
  );
}

/** @param {HTMLElement} bills */
function showBills(bills) {
  const titles = ["Action", "Read units", "Write units", "Invocations"].map((title) => h("th", {}, title));
  const method =
    "DynamoDB's units, from the request until the queues were empty. Whatever else the stack did meanwhile is included.";
  const table = h("table", "ledger", h("thead", {}, h("tr", {}, ...titles)), bills);
  openDialog("What each action cost", h("div", "padded stack", h("p", "faint", method), table));
}
