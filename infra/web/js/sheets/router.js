/** @import { App } from "../app.js" */
/** @import { Kept } from "../columns/kept.js" */
import { iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { SHEETS } from "./sheets.js";

/**
 * Shows the sheet that the address names, so that each can be linked to and Back works.
 * @param {App} app
 * @param {(kept: Kept) => void} addColumn
 */
export function followTheAddress(app, addColumn) {
  let shown = new AbortController();
  const leave = () => {
    history.replaceState(null, "", location.pathname);
    shown.abort();
  };
  const keep = (/** @type {Kept} */ kept) => {
    leave();
    addColumn(kept);
  };

  const show = (/** @type {boolean} */ canGoBack) => {
    shown.abort();
    shown = new AbortController();
    const { signal } = shown;
    const sheet = SHEETS.find(({ address }) => address.test(location.hash));
    if (!sheet) return;
    const [, encoded = ""] = sheet.address.exec(location.hash) ?? [];
    // Unlike decodeURIComponent, this accepts a stray %.
    const about = new URLSearchParams(`about=${encoded}`).get("about") ?? "";
    const dialog = openDialog(sheet.title, sheet.content(about, { app, until: signal, keep }));
    if (canGoBack) dialog.querySelector("header")?.prepend(iconButton("back", "Back", () => history.back()));
    signal.onabort = () => dialog.close();
    dialog.addEventListener("close", leave, { signal });
  };
  addEventListener("hashchange", (event) => show(event.oldURL.includes("#")));
  show(false);
}
