/** @import { App } from "./app.js" */
import * as saved from "./saved.js";
import { become } from "./session.js";
import { avatar, handle, nameLink } from "./ui/account.js";
import { button, form } from "./ui/controls.js";
import { openDialog } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { localSignIn } from "./welcome.js";

/** @param {App} app */
export function openAccountMenu({ me }) {
  const identity = saved.identity.get();
  const profile = nameLink(me);
  profile.onclick = () => dialog.close();
  const who = h("div", "grow", h("p", "text", profile), handle(me));
  const local = identity && "subject" in identity ? identity : undefined;
  const dialog = openDialog(
    "Account",
    h(
      "div",
      "padded row",
      avatar(me),
      who,
      button("Sign out", () => become(null)),
    ),
    ...(local
      ? [
          h("h3", {}, "Switch account"),
          h("div", "padded stack", ...localSignIn(local)),
          h("h3", {}, "Country"),
          h("div", "padded", countryForm(local)),
        ]
      : []),
  );
}

/** @param {{ subject: string, country?: string }} identity */
function countryForm({ subject, country = "" }) {
  const code = h("input", {
    value: country,
    pattern: "[A-Za-z]{2}",
    title: "Two letters",
    placeholder: "Such as DE",
  });
  code.ariaLabel = "Country code";
  return form(
    () => become({ subject, country: code.value.toUpperCase() }),
    h("div", "row", code, h("button", {}, "Change country")),
    h("p", "faint", "Tweets that are withheld there disappear. On AWS, CloudFront tells the country."),
  );
}
