/** @import { Case } from "../api/types.js" */
/** @import { App } from "../app.js" */
import { select, toast } from "../ui/controls.js";
import { openForm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { remarkField } from "../ui/report.js";

/**
 * @typedef {object} Sanction
 * @property {string} label
 * @property {boolean} [takesCountries]
 * @property {(note: string | undefined, countries: string[]) => Promise<unknown>} apply
 */

/**
 * @param {App} app
 * @param {Case} about
 */
export function openSanctions(app, { user_id, tweet_id, community_id }) {
  const sanctions = [
    ...(tweet_id ? onTweet(app, tweet_id) : []),
    ...(app.isModerator ? onAccount(app, user_id) : onMember(app, community_id, user_id)),
  ];
  const choice = select({ "": "Choose one" }, { required: true });
  choice.append(...sanctions.map(({ label }) => h("option", {}, label)));
  const chosen = () => sanctions.find(({ label }) => label === choice.value);
  const countries = h("input", {
    required: true,
    pattern: "[, ]*([A-Za-z]{2}([, ]+|$))+",
    title: "Two letters each",
    placeholder: "Such as DE, FR. XX is everywhere",
  });
  const where = h("label", {}, "Countries, in place of any earlier ones", countries);
  const draw = () => {
    where.hidden = countries.disabled = !chosen()?.takesCountries;
  };
  choice.onchange = draw;
  draw();

  const note = remarkField();
  const submit = async () => {
    const codes = countries.disabled ? [] : (countries.value.match(/[a-z]{2}/gi) ?? []);
    await chosen()?.apply(note.value.trim() || undefined, codes);
  };
  const onDone = () => toast("It is done, and in the log. The case stays where it is.");
  openForm(
    { title: "Sanction", verb: "Apply", submit, onDone },
    h("label", {}, "What to do", choice),
    where,
    h("label", {}, "Note for the log (optional)", note),
  );
}

/**
 * @param {App} app
 * @param {string} id
 * @returns {Sanction[]}
 */
function onTweet(app, id) {
  const path = `/2/tweets/${id}`;
  const remove = async (/** @type {string | undefined} */ note) => {
    await app.api.send("Delete", "DELETE", note ? `${path}?${new URLSearchParams({ note })}` : path);
    app.tweets.markDeleted(id);
  };
  const others = app.isModerator ? withholding(app, "tweet", path) : [];
  return [{ label: "Delete the tweet, for good", apply: remove }, ...others];
}

/**
 * @param {App} app
 * @param {string | undefined} community
 * @param {string} id
 * @returns {Sanction[]}
 */
function onMember(app, community, id) {
  const path = `/2/communities/${community}/members/${id}`;
  /** @type {Sanction["apply"]} */
  const apply = (note = "") =>
    app.api.send("Ban", "DELETE", `${path}?${new URLSearchParams({ ban: "true", note })}`);
  return community ? [{ label: "Ban the author from the community", apply }] : [];
}

/**
 * @param {App} app
 * @param {string} id
 * @returns {Sanction[]}
 */
function onAccount(app, id) {
  const path = `/2/users/${id}`;
  /** @type {(label: string, suspended: boolean) => Sanction} */
  const suspension = (label, suspended) => ({
    label,
    apply: (note) => app.api.send(label, "PUT", `${path}/suspended`, { suspended, note }),
  });
  return [
    suspension("Suspend the account", true),
    suspension("Lift the account's suspension", false),
    ...withholding(app, "account", path),
  ];
}

/**
 * @param {App} app
 * @param {string} thing
 * @param {string} path
 * @returns {Sanction[]}
 */
function withholding(app, thing, path) {
  /** @type {Sanction["apply"]} */
  const apply = (note, country_codes) =>
    app.api.send("Withhold", "PUT", `${path}/withheld`, { country_codes, note });
  return [
    { label: `Withhold the ${thing}`, takesCountries: true, apply },
    { label: `Stop withholding the ${thing}`, apply },
  ];
}
