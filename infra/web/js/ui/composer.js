/** @import { App } from "../app.js" */
/** @import { About, Draft } from "./publish.js" */
import { takePastedAndDropped } from "../media/files.js";
import { attachments } from "./attachments.js";
import { form, iconButton } from "./controls.js";
import { openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { weightedLength } from "./length.js";
import { mentionCompletion } from "./mention-completion.js";
import { publish, verbFor } from "./publish.js";
import { replyLimit, replySettingsField } from "./reply-settings.js";
import { quotedCard } from "./tweet-content.js";

/** @type {Map<string, Draft>} By what they are about, so that closing a dialog loses none. */
const drafts = new Map();

/**
 * @param {App} app
 * @param {About} [about]
 */
export function openComposer(app, about = {}) {
  const other = about.parent ?? about.quoted;
  const element = composer(app, about, () => dialog.close());
  if (other) element.prepend(Object.assign(quotedCard(other), { inert: true }));
  const title = about.edited ? "Edit" : "New tweet";
  const dialog = openDialog(other ? verbFor(about) : title, element);
}

/**
 * @param {App} app
 * @param {About} [about]
 * @param {() => void} [onPosted]
 */
export function composer(app, about = {}, onPosted) {
  const { parent, quoted, edited, community } = about;
  const name = [
    parent?.tweet.id,
    quoted?.tweet.id,
    edited?.tweet.id,
    community?.id,
    onPosted ? "dialog" : "inline",
  ].join();
  const placeholder = parent
    ? "Write your reply"
    : community
      ? "Post to this community"
      : "What is going on?";
  const text = h("textarea", { placeholder, ariaLabel: "Your tweet", dir: "auto" });
  const completion = mentionCompletion(app, text);
  const extras = attachments(app, edited, {
    onChange: () => keepDraft(),
    onProgress: () => draw(),
    onRemoved() {
      text.focus();
      keepDraft();
    },
  });
  const category = categoryField();
  const left = h("output", { className: "faint", ariaLabel: "Characters left", ariaLive: "off" });
  const send = h("button", "primary", verbFor(about));
  const addCategory = iconButton("category", "Add a category", () => {
    category.hidden = false;
    category.focus();
  });
  // An edit cannot change the category.
  addCategory.hidden = category.disabled = edited !== undefined;
  const repliers = replySettingsField();
  const limitReplies = iconButton("lock", "Limit replies", () => {
    repliers.hidden = false;
    repliers.focus();
  });
  // It is chosen once, with a conversation's first tweet.
  limitReplies.hidden = (parent ?? edited) !== undefined;
  const share = h("input", { type: "checkbox" });
  const mayShare = community?.access === "public";

  const draw = () => {
    const room = app.maxLength - weightedLength(text.value);
    fill(left, String(room)).classList.toggle("over", room < 0);
    extras.drawButtons();
    const { photos, uploads, poll } = extras.read();
    const hasContent = text.value.trim() || photos.length + uploads.length > 0 || category.value;
    const isComplete = poll ? text.value.trim() && poll.options.length > 1 : uploads.every((it) => it.id);
    // Too long a text is left for the server to refuse, since only it knows its limit for certain.
    send.disabled = !hasContent || !isComplete;
  };
  const keepDraft = () => {
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const choices = { category: category.value.toLowerCase(), replySettings: repliers.value };
    drafts.set(name, { text: text.value, attached: extras.read(), ...choices, isShared: share.checked, key });
    draw();
  };
  const restore = () => {
    const draft = drafts.get(name);
    text.value = draft?.text ?? edited?.tweet.text ?? "";
    extras.restore(draft?.attached);
    category.value = draft?.category ?? edited?.tweet.category ?? "";
    category.hidden = !category.value;
    repliers.value = draft?.replySettings ?? "";
    repliers.hidden = !repliers.value;
    share.checked = mayShare && !!draft?.isShared;
    draw();
  };
  const setLocked = (/** @type {boolean} */ isLocked) => {
    text.readOnly = isLocked;
    for (const part of [extras.element, category, repliers, share, adders]) part.inert = isLocked;
  };
  const post = async () => {
    const draft = drafts.get(name);
    text.focus();
    completion.dismiss();
    if (draft) {
      setLocked(true);
      await publish(app, draft, about).finally(() => setLocked(false));
      for (const upload of draft.attached.uploads) upload.release();
    }
    if (drafts.get(name) === draft) drafts.delete(name);
    restore();
    onPosted?.();
  };

  const adders = h("div", "row tools", ...extras.buttons, addCategory, limitReplies);
  const tools = h("div", "row", adders, left, send);
  const limit = parent && replyLimit(parent.tweet);
  const sharing = mayShare && h("label", "row faint", share, "Share with followers");
  const fields = [text, extras.element, category, repliers, sharing];
  const element = form(post, limit, ...fields, tools, completion.list);
  element.classList.add("composer");
  element.oninput = keepDraft;
  if (app.takesUploads) takePastedAndDropped(element, (files) => text.readOnly || extras.addFiles(files));
  text.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send.click();
  };
  restore();
  return element;
}

function categoryField() {
  return h("input", {
    ariaLabel: "Category",
    placeholder: "Category, such as run",
    pattern: "[\\w\\-]{1,32}",
    title: "Up to 32 of a-z, 0-9, _ and -",
    autocapitalize: "none",
  });
}
