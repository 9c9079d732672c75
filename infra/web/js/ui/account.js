/** @import { User } from "../api/types.js" */
/** @import { App } from "../app.js" */
/** @import { Child } from "./dom.js" */
import { isSigned, renewedProfilePicture } from "../api/links.js";
import { renewOnFailure } from "../media/renewing.js";
import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { place } from "./text.js";

/** @param {User} user */
export function avatar({ id, name, profile_image_url }) {
  const [initial] = new Intl.Segmenter().segment(name.replace(/^[\s\p{Cf}]+/u, ""));
  const letter = initial?.segment.toUpperCase();
  const element = h("span", { className: "avatar", ariaHidden: "true" }, letter);
  element.style.setProperty("--hue", String(BigInt(id) % 360n));
  if (!profile_image_url) return element;
  const picture = h("img", { src: profile_image_url, alt: "" });
  const renew = () => (isSigned(profile_image_url) ? renewedProfilePicture(id) : undefined);
  renewOnFailure(picture, renew, () => fill(element, letter));
  return fill(element, picture);
}

/** @param {User} user */
export function nameLink(user) {
  return h("a", { className: "name", href: place.user(user.id), dir: "auto" }, user.name);
}

/** @param {User} user */
export function lockMark(user) {
  const label = "Protected account";
  return (
    !!user.protected &&
    h("span", { className: "lock-mark", role: "img", ariaLabel: label, title: label }, icon("lock"))
  );
}

/** @param {User} user */
export function handle(user) {
  return h("span", "handle faint", `@${user.username}`);
}

const RELATIONS = {
  following: { start: "Follow", stop: "Unfollow" },
  muting: { start: "Mute", stop: "Unmute" },
  blocking: { start: "Block", stop: "Unblock" },
};

/** @typedef {keyof typeof RELATIONS} Relation */

/**
 * @param {App} app
 * @param {User} user
 * @param {Relation} relation
 * @param {() => void} [onChange]
 */
export function relationButton(app, user, relation, onChange) {
  const { start, stop } = RELATIONS[relation];
  let holds = user.connection_status?.includes(relation) ?? false;
  let isPending = relation === "following" && !!user.connection_status?.includes("follow_request_sent");
  const element = button("", async () => {
    const path = `/2/users/me/${relation}`;
    if (holds || isPending) {
      await app.api.send(holds ? stop : "Withdraw a request", "DELETE", `${path}/${user.id}`);
      holds = isPending = false;
    } else {
      const { data } = await app.api.send(start, "POST", path, { target_user_id: user.id });
      isPending = data.pending_follow ?? false;
      holds = !isPending;
    }
    app.reloadColumns();
    onChange?.();
    draw();
  });
  const draw = () => {
    element.classList.toggle("primary", relation === "following" && !holds && !isPending);
    const verb = holds ? stop : start;
    element.title = isPending ? "Withdraw the request" : "";
    element.ariaLabel = `${isPending ? "Requested: withdraw from" : verb} @${user.username}`;
    return fill(element, isPending ? "Requested" : verb);
  };
  return draw();
}

/**
 * @param {App} app
 * @param {User} user
 * @param {Relation} [relation]
 */
export function accountRow(app, user, relation = "following") {
  return accountWith(user, user.id !== app.me.id && relationButton(app, user, relation));
}

/**
 * @param {User} user
 * @param {Child} action
 */
export function accountWith(user, action) {
  const who = h("div", "who grow", h("div", "byline", nameLink(user), lockMark(user)), handle(user));
  return h("div", "entry account", avatar(user), h("div", "row", who, action));
}
