/** @import { App } from "./app.js" */
/** @import { LocalIdentity } from "./saved.js" */
import * as saved from "./saved.js";
import { become } from "./session.js";
import { avatar, handle, lockMark, nameLink } from "./ui/account.js";
import { button, form } from "./ui/controls.js";
import { openDialog } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { place } from "./ui/text.js";
import { localSignIn } from "./welcome.js";

/** @param {App} app */
export function openAccountMenu({ me }) {
  const identity = saved.identity.get();
  const profile = nameLink(me);
  const lists = [
    h("a", { href: place.followRequests }, "Follow requests"),
    h("a", { href: place.hashtags }, "Followed hashtags"),
    h("a", { href: place.mutedWords }, "Muted words"),
  ];
  for (const link of [profile, ...lists]) link.onclick = () => dialog.close();
  const who = h("div", "grow", h("p", "text", profile, lockMark(me)), handle(me));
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
    h("p", "padded links row wrap", ...lists),
    ...(local
      ? [
          h("h3", {}, "Switch account"),
          h("div", "padded stack", ...localSignIn(local)),
          h("h3", {}, "Country"),
          h("div", "padded", countryForm(local)),
          h("h3", {}, "Role"),
          h("div", "padded", roleButton(local)),
        ]
      : []),
  );
}

/** @param {LocalIdentity} identity */
function roleButton(identity) {
  const label = identity.moderator ? "Stop being a moderator" : "Become a moderator";
  return button(label, () => become({ ...identity, moderator: !identity.moderator }));
}

/** @param {LocalIdentity} identity */
function countryForm(identity) {
  const code = h("input", {
    value: identity.country ?? "",
    pattern: "[A-Za-z]{2}",
    title: "Two letters",
    placeholder: "Such as DE",
  });
  code.ariaLabel = "Country code";
  return form(
    () => become({ ...identity, country: code.value.toUpperCase() }),
    h("div", "row", code, h("button", {}, "Change country")),
    h("p", "faint", "Tweets that are withheld there disappear. On AWS, CloudFront tells the country."),
  );
}
