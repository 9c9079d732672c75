/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { form, iconButton } from "./controls.js";
import { openDialog } from "./dialog.js";
import { all, fill, h } from "./dom.js";
import { weightedLength } from "./length.js";
import { quotedCard } from "./tweet-content.js";

const MOST_PHOTOS = 4;

/** @typedef {{ type: string, url: string, alt_text?: string }} Photo */
/**
 * @typedef {object} Draft
 * @property {string} text
 * @property {Photo[]} photos
 * @property {string} key New with each edit. Sent again after a lost answer, a draft makes one tweet.
 */

/** @type {Map<string, Draft>} By what they are about, so that closing a dialog loses none. */
const drafts = new Map();

/** @typedef {{ parent?: Post, quoted?: Post }} About */

/**
 * @param {App} app
 * @param {About} [about]
 */
export function openComposer(app, about = {}) {
  const other = about.parent ?? about.quoted;
  const element = composer(app, about, () => dialog.close());
  if (other) element.prepend(Object.assign(quotedCard(other), { inert: true }));
  const dialog = openDialog(other ? verbFor(about) : "New tweet", element);
}

/**
 * @param {App} app
 * @param {About} [about]
 * @param {() => void} [onPosted]
 */
export function composer(app, about = {}, onPosted) {
  const name = [about.parent?.tweet.id, about.quoted?.tweet.id, onPosted ? "dialog" : "inline"].join();
  const placeholder = about.parent ? "Write your reply" : "What is going on?";
  const text = h("textarea", { placeholder, ariaLabel: "Your tweet", dir: "auto" });
  const photos = h("div", "stack");
  const left = h("output", { className: "faint", ariaLabel: "Characters left", ariaLive: "off" });
  const send = h("button", "primary", verbFor(about));
  const addPhoto = iconButton("photo", "Add a photo by its URL", () => {
    photos.appendChild(photoRow(edited)).querySelector("input")?.focus();
    draw();
  });

  const draw = () => {
    const room = app.maxLength - weightedLength(text.value);
    fill(left, String(room)).classList.toggle("over", room < 0);
    addPhoto.disabled = photos.childElementCount >= MOST_PHOTOS;
    // Too long a text is left for the server to refuse, since only it knows its limit for certain.
    send.disabled = !text.value.trim() && photosIn(photos).length === 0;
  };
  const edited = () => {
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    drafts.set(name, { text: text.value, photos: photosIn(photos), key });
    draw();
  };
  const restore = () => {
    const draft = drafts.get(name);
    text.value = draft?.text ?? "";
    fill(photos, ...(draft?.photos ?? []).map((photo) => photoRow(edited, photo)));
    draw();
  };
  const post = async () => {
    const draft = drafts.get(name);
    if (!draft) return restore();
    text.focus();
    text.readOnly = photos.inert = addPhoto.inert = true;
    await publish(app, draft, about).finally(() => {
      text.readOnly = photos.inert = addPhoto.inert = false;
    });
    if (drafts.get(name) === draft) drafts.delete(name);
    restore();
    onPosted?.();
  };

  const element = form(post, text, photos, h("div", "row", addPhoto, left, send));
  element.classList.add("composer");
  element.oninput = edited;
  text.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send.click();
  };
  restore();
  return element;
}

/**
 * @param {App} app
 * @param {Draft} draft
 * @param {About} about
 */
async function publish(app, { text, photos, key }, about) {
  const { parent, quoted } = about;
  const body = {
    text,
    media: photos.length > 0 ? { items: photos } : undefined,
    reply: parent && { in_reply_to_tweet_id: parent.tweet.id },
    quote_tweet_id: quoted?.tweet.id,
  };
  await app.api.send(verbFor(about), "POST", "/2/tweets", body, { "idempotency-key": key });
  if (parent) app.tweets.count(parent.tweet.id, "reply_count", 1);
  if (quoted) app.tweets.count(quoted.tweet.id, "quote_count", 1);
}

/** @param {About} about */
function verbFor({ parent, quoted }) {
  if (parent) return "Reply";
  return quoted ? "Quote" : "Post";
}

/**
 * @param {() => void} onRemoved
 * @param {Partial<Photo>} [photo]
 */
function photoRow(onRemoved, { url = "", alt_text = "" } = {}) {
  const row = h(
    "div",
    "row",
    h("input", { type: "url", value: url, placeholder: "https://…", ariaLabel: "Photo URL" }),
    h("input", { value: alt_text, placeholder: "Description", ariaLabel: "Photo description", dir: "auto" }),
    iconButton("close", "Remove the photo", () => {
      row.remove();
      onRemoved();
    }),
  );
  return row;
}

/** @param {HTMLElement} photos */
function photosIn(photos) {
  return all(".row", photos).flatMap((row) => {
    const [url, description] = [...row.querySelectorAll("input")].map((input) => input.value.trim());
    return url ? [{ type: "photo", url, alt_text: description || undefined }] : [];
  });
}
