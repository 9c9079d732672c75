/** @import { Named } from "../api/moderation.js" */
/** @import { Case, Report, ReportedCopy } from "../api/types.js" */
/** @import { App } from "../app.js" */
import { readCase } from "../api/moderation.js";
import { avatar, handle, lockMark, nameLink } from "../ui/account.js";
import { button } from "../ui/controls.js";
import { openForm } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { keepingFocus } from "../ui/focus.js";
import { counted } from "../ui/plural.js";
import { CATEGORIES, remarkField } from "../ui/report.js";
import { ago } from "../ui/time.js";
import { textAndMedia } from "../ui/tweet-body.js";
import { accountLink, target } from "./names.js";
import { openSanctions } from "./sanctions.js";

/** Each with the status that it sets. */
const DECISIONS = { open: { Resolve: "resolved", Dismiss: "dismissed" }, closed: { Reopen: "open" } };

/**
 * @param {App} app
 * @param {Case & Named} shown
 */
export function caseCard(app, shown) {
  const leaveTheQueue = () => keepingFocus(card, () => card.closest("li")?.remove());
  const decisions = Object.entries(DECISIONS[shown.status === "open" ? "open" : "closed"]).map(
    ([verb, status]) =>
      button(verb, () => {
        const note = remarkField();
        const submit = () =>
          app.api.send(verb, "PUT", `/2/reports/${shown.id}`, {
            status,
            note: note.value.trim() || undefined,
          });
        openForm(
          { title: `${verb} this case`, verb, submit, onDone: leaveTheQueue },
          h("label", {}, "Note for the log (optional)", note),
          h("p", "faint", "This does nothing to what was reported."),
        );
      }),
  );
  const sanction = button("Sanction", () => openSanctions(app, shown));
  const title = h("p", "grow", h("b", {}, counted(shown.report_count, "report")), " of ", ...target(shown));
  const card = h(
    "article",
    { className: "case stack", tabIndex: -1 },
    h("div", "news", title, h("span", "when faint", ago(shown.created_at))),
    ...reportsOf(app, shown),
    !!shown.note && h("p", "text", h("span", "faint", "Note: "), h("bdi", {}, shown.note)),
    h("div", "row wrap", sanction, ...decisions),
  );
  return card;
}

/**
 * The first few, and a button for the rest. A copy is shown again only where it differs from the one before.
 * @param {App} app
 * @param {Case & Named} shown
 */
function reportsOf(app, shown) {
  const list = h("ol", { className: "stack", ariaLabel: "Its reports" });
  /** @type {string | undefined} */
  let next;
  /** @type {string | undefined} */
  let lastVersion;
  const add = (/** @type {Case & Named} */ page) =>
    (page.reports ?? []).map((report) => {
      const version = versionOf(report.copy);
      const copy = version !== lastVersion && keptCopy(report.copy);
      lastVersion = version;
      return list.appendChild(h("li", { className: "stack", tabIndex: -1 }, copy, reportLines(page, report)));
    });
  const more = button("Show more reports", async () => {
    const [page, count] = [await readCase(app.api, shown.id, next), list.childElementCount];
    // The case's own pages begin with the reports that the queue gave.
    if (!next) {
      fill(list);
      lastVersion = undefined;
    }
    const rows = add(page);
    rows[next ? 0 : count]?.focus();
    next = page.next;
    more.hidden = !next;
  });
  more.hidden = add(shown).length >= shown.report_count;
  return [list, more];
}

/**
 * @param {Named} named
 * @param {Report} report
 */
function reportLines(named, { category, reporter_id, comment, created_at }) {
  const from = reporter_id ? [", from ", accountLink(named, reporter_id)] : [];
  const what = h("p", "grow", CATEGORIES[category] ?? category, ...from);
  return h(
    "div",
    {},
    h("div", "news", what, h("span", "when faint", ago(created_at))),
    !!comment && h("p", { className: "text faint", dir: "auto" }, comment),
  );
}

/** @param {ReportedCopy} [copy] */
function versionOf(copy) {
  const { user, tweet, media } = copy ?? {};
  const shown = [user?.name, user?.username, tweet?.text, media];
  return JSON.stringify(tweet ? shown : [...shown, user?.description, user?.profile_image_url]);
}

/**
 * Unlike a tweet elsewhere on the page, it outlives edits and deletion.
 * @param {ReportedCopy} [copy]
 */
function keptCopy(copy) {
  if (!copy) return h("p", "quoted faint", "The copy of what was reported is no longer kept.");
  const { user, tweet, media = [] } = copy;
  const byline = h("div", "byline", nameLink(user), lockMark(user), handle(user));
  const content = tweet
    ? [byline, ...textAndMedia({ id: tweet.id, tweet, author: user, media })]
    : [
        h("div", "row", avatar(user), byline),
        !!user.description && h("p", { className: "text", dir: "auto" }, user.description),
      ];
  return h("div", "quoted", h("p", "faint", "As it was reported"), ...content);
}
