import { demoAccounts } from "./local/demo.js";
import * as saved from "./saved.js";
import { become } from "./session.js";
import { button, form } from "./ui/controls.js";
import { h } from "./ui/dom.js";

/** @param {string} [problem] Why the last sign-in no longer works. */
export function welcome(problem) {
  return h(
    "main",
    "welcome stack",
    h("div", "row", h("img", { className: "logo", src: "logo.svg", alt: "" }), h("h1", {}, "Flockline")),
    h("p", {}, "Home timelines, live search and push, on serverless functions."),
    h("p", { className: "error", role: "alert" }, problem),
    ...localSignIn(),
    h("details", {}, h("summary", {}, "Use a deployed stack"), remoteSignIn()),
  );
}

/** @param {{ subject?: string, country?: string }} [current] */
export function localSignIn({ subject: own, country } = {}) {
  const signIn = (/** @type {string} */ subject) => become({ subject, country });
  const name = h("input", {
    required: true,
    maxLength: 50,
    dir: "auto",
    autocapitalize: "none",
    autofocus: true,
  });
  name.ariaLabel = "Your name";
  name.placeholder = "Any name";
  const earlier = saved.subjects.get().filter((subject) => subject !== own);
  return [
    form(
      () => signIn(name.value.trim().replace(/^@/, "")),
      h("div", "row", name, h("button", "primary", "Sign in")),
      h("p", "faint", "The local stack asks for no password. A new name gets a new account."),
      earlier.length > 0 &&
        h("div", "row wrap", ...earlier.map((it) => button(h("bdi", {}, it), () => signIn(it)))),
    ),
    demoAccounts(signIn),
  ];
}

function remoteSignIn() {
  const url = h("input", { type: "url", required: true, placeholder: "https://…" });
  const token = h("input", { type: "password", required: true, autocomplete: "off" });
  return form(
    () =>
      become({ url: url.value.replace(/\/+$/, ""), token: token.value.trim().replace(/^Bearer\s+/i, "") }),
    h("label", {}, "API URL", url),
    h("label", {}, "Access token", token),
    h("p", "faint", `The stack's AllowedOrigins must admit ${location.origin}. The token stays in this tab.`),
    h("button", "primary", "Connect"),
  );
}
