/** @import { App } from "../app.js" */
import { select, toast } from "./controls.js";
import { openForm } from "./dialog.js";
import { h } from "./dom.js";

/** @type {Record<string, string>} */
export const CATEGORIES = { spam: "Spam", abuse: "Abuse", legal: "Against the law", other: "Something else" };

/** For a report's comment, and a moderator's note. */
export function remarkField() {
  return h("textarea", { dir: "auto", rows: 3, maxLength: 1000 });
}

/**
 * @param {App} app
 * @param {{ tweet_id: string } | { user_id: string }} target
 */
export function openReportForm(app, target) {
  const category = select({ "": "Choose one", ...CATEGORIES }, { required: true });
  const comment = remarkField();
  const submit = () =>
    app.api.send("Report", "POST", "/2/reports", {
      ...target,
      category: category.value,
      comment: comment.value.trim() || undefined,
    });
  openForm(
    {
      title: "tweet_id" in target ? "Report this tweet" : "Report this account",
      verb: "Send report",
      submit,
      onDone: () => toast("The moderators have your report."),
    },
    h("label", {}, "What is wrong?", category),
    h("label", {}, "Comment (optional)", comment),
    h("p", "faint", "Only moderators see it. The account is not told who reported it."),
  );
}
