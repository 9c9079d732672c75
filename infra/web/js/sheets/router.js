/** @import { App } from "../app.js" */
import { eventually, iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { all, reveal } from "../ui/dom.js";
import { profileSheet } from "./profile.js";
import { threadSheet } from "./thread.js";

/**
 * Shows the thread or profile that the address names, so that both can be linked to and Back works.
 * @param {App} app
 * @param {(query: string) => void} addSearch
 */
export function followTheAddress(app, addSearch) {
  let shown = new AbortController();
  const backToDeck = () => history.replaceState(null, "", location.pathname);

  const show = (/** @type {boolean} */ canGoBack) => {
    shown.abort();
    shown = new AbortController();
    const { signal } = shown;
    const query = /^#search\/(.+)/.exec(location.hash)?.[1];
    if (query) {
      backToDeck();
      return addSearch(new URLSearchParams(`query=${query}`).get("query") ?? "");
    }
    const [, kind, id] = /^#(tweet|user)\/(\d+)$/.exec(location.hash) ?? [];
    if (!id) return;
    const dialog =
      kind === "tweet"
        ? openDialog(
            "Thread",
            eventually(
              () => threadSheet(app, id, signal),
              (sheet) => all(".focus article", sheet).forEach(reveal),
            ),
          )
        : openDialog(
            "Profile",
            eventually(() => profileSheet(app, id)),
          );
    if (canGoBack) dialog.querySelector("header")?.prepend(iconButton("back", "Back", () => history.back()));
    signal.onabort = () => dialog.close();
    const leave = () => {
      backToDeck();
      shown.abort();
    };
    dialog.addEventListener("close", leave, { signal });
  };
  addEventListener("hashchange", (event) => show(event.oldURL.includes("#")));
  show(false);
}
