/** @import { User } from "../api/types.js" */
/** @import { App } from "../app.js" */
import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { place } from "./text.js";

/** @param {User} user */
export function avatar({ id, name, profile_image_url }) {
  const [initial] = new Intl.Segmenter().segment(name.replace(/^[\s\p{Cf}]+/u, ""));
  const letter = initial?.segment.toUpperCase();
  const element = h("span", { className: "avatar", ariaHidden: "true" }, letter);
  element.style.setProperty("--hue", String(BigInt(id) % 360n));
  if (!profile_image_url) return element;
  return fill(element, h("img", { src: profile_image_url, alt: "", onerror: () => fill(element, letter) }));
}

/** @param {User} user */
export function nameLink(user) {
  return h("a", { className: "name", href: place.user(user.id), dir: "auto" }, user.name);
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
  const element = button("", async () => {
    const path = `/2/users/me/${relation}`;
    if (holds) await app.api.send(stop, "DELETE", `${path}/${user.id}`);
    else await app.api.send(start, "POST", path, { target_user_id: user.id });
    holds = !holds;
    app.reloadColumns();
    onChange?.();
    draw();
  });
  const draw = () => {
    element.classList.toggle("primary", relation === "following" && !holds);
    element.ariaLabel = `${holds ? stop : start} @${user.username}`;
    return fill(element, holds ? stop : start);
  };
  return draw();
}

/**
 * @param {App} app
 * @param {User} user
 * @param {Relation} [relation]
 */
export function accountRow(app, user, relation = "following") {
  const who = h("div", "who grow", nameLink(user), handle(user));
  const action = user.id !== app.me.id && relationButton(app, user, relation);
  return h("div", "entry account", avatar(user), h("div", "row", who, action));
}
