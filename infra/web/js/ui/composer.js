/** @import { App } from "../app.js" */
/** @import { About, Draft } from "./publish.js" */
import { form, iconButton } from "./controls.js";
import { openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { weightedLength } from "./length.js";
import { mentionCompletion } from "./mention-completion.js";
import { PhotoFields } from "./photo-fields.js";
import { publish, verbFor } from "./publish.js";
import { replyLimit, replySettingsField } from "./reply-settings.js";
import { quotedCard } from "./tweet-content.js";

const MOST_PHOTOS = 4;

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
  const photoFields = new PhotoFields(() => {
    text.focus();
    keepDraft();
  });
  const category = categoryField();
  const left = h("output", { className: "faint", ariaLabel: "Characters left", ariaLive: "off" });
  const send = h("button", "primary", verbFor(about));
  const addPhoto = iconButton("photo", "Add a photo by its URL", () => {
    photoFields.addRow().focus();
    draw();
  });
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
    addPhoto.disabled = photoFields.rowCount >= MOST_PHOTOS;
    // Too long a text is left for the server to refuse, since only it knows its limit for certain.
    send.disabled = !text.value.trim() && photoFields.photos.length === 0 && !category.value;
  };
  const keepDraft = () => {
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const { photos } = photoFields;
    const choices = { category: category.value.toLowerCase(), replySettings: repliers.value };
    drafts.set(name, { text: text.value, photos, ...choices, isShared: share.checked, key });
    draw();
  };
  const restore = () => {
    const draft = drafts.get(name);
    text.value = draft?.text ?? edited?.tweet.text ?? "";
    photoFields.photos = draft?.photos ?? edited?.media ?? [];
    category.value = draft?.category ?? edited?.tweet.category ?? "";
    category.hidden = !category.value;
    repliers.value = draft?.replySettings ?? "";
    repliers.hidden = !repliers.value;
    share.checked = mayShare && !!draft?.isShared;
    draw();
  };
  const setLocked = (/** @type {boolean} */ isLocked) => {
    text.readOnly = isLocked;
    for (const part of [photoFields.element, category, repliers, share, addPhoto, addCategory, limitReplies])
      part.inert = isLocked;
  };
  const post = async () => {
    const draft = drafts.get(name);
    text.focus();
    completion.dismiss();
    if (draft) {
      setLocked(true);
      await publish(app, draft, about).finally(() => setLocked(false));
    }
    if (drafts.get(name) === draft) drafts.delete(name);
    restore();
    onPosted?.();
  };

  const tools = h("div", "row", addPhoto, addCategory, limitReplies, left, send);
  const limit = parent && replyLimit(parent.tweet);
  const sharing = mayShare && h("label", "row faint", share, "Share with followers");
  const fields = [text, photoFields.element, category, repliers, sharing];
  const element = form(post, limit, ...fields, tools, completion.list);
  element.classList.add("composer");
  element.oninput = keepDraft;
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
