/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { form, iconButton } from "./controls.js";
import { openDialog } from "./dialog.js";
import { all, fill, h } from "./dom.js";
import { weightedLength } from "./length.js";
import { quotedCard } from "./tweet.js";

const MOST_PHOTOS = 4;

/** @type {Map<string, string>} Texts not yet posted, by what they are about, so that closing a dialog loses none. */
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
  const placeholder = about.parent ? "Write your reply" : "What is going on?";
  const draft = [about.parent?.tweet.id, about.quoted?.tweet.id, onPosted ? "dialog" : "inline"].join();
  const text = h("textarea", {
    placeholder,
    ariaLabel: "Your tweet",
    dir: "auto",
    value: drafts.get(draft) ?? "",
  });
  const photos = h("div", "stack");
  const left = h("output", { className: "faint", ariaLabel: "Characters left", ariaLive: "off" });
  const send = h("button", "primary", verbFor(about));
  const addPhoto = iconButton("photo", "Add a photo by its URL", () => {
    photos.appendChild(photoRow(edited)).querySelector("input")?.focus();
    edited();
  });
  let idempotencyKey = "";

  const edited = () => {
    drafts.set(draft, text.value);
    // A draft that is sent again unchanged, after a lost answer, makes one tweet.
    idempotencyKey = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const room = app.maxLength - weightedLength(text.value);
    fill(left, String(room)).classList.toggle("over", room < 0);
    addPhoto.disabled = photos.childElementCount >= MOST_PHOTOS;
    // Too long a text is left for the server to refuse, since only it knows its limit for certain.
    send.disabled = !text.value.trim() && photosIn(photos).length === 0;
  };
  const post = async () => {
    const items = photosIn(photos);
    const body = {
      text: text.value,
      media: items.length > 0 ? { items } : undefined,
      reply: about.parent && { in_reply_to_tweet_id: about.parent.tweet.id },
      quote_tweet_id: about.quoted?.tweet.id,
    };
    text.readOnly = photos.inert = true;
    try {
      await app.api.send(verbFor(about), "POST", "/2/tweets", body, { "idempotency-key": idempotencyKey });
    } finally {
      text.readOnly = photos.inert = false;
    }
    if (about.parent) app.tweets.count(about.parent.tweet.id, "reply_count", 1);
    if (about.quoted) app.tweets.count(about.quoted.tweet.id, "quote_count", 1);
    text.value = "";
    fill(photos);
    edited();
    onPosted?.();
  };

  const element = form(post, text, photos, h("div", "row", addPhoto, left, send));
  element.classList.add("composer");
  element.oninput = edited;
  text.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send.click();
  };
  edited();
  return element;
}

/** @param {About} about */
function verbFor({ parent, quoted }) {
  if (parent) return "Reply";
  return quoted ? "Quote" : "Post";
}

/** @param {() => void} onRemoved */
function photoRow(onRemoved) {
  const row = h(
    "div",
    "row",
    h("input", { type: "url", placeholder: "https://…", ariaLabel: "Photo URL" }),
    h("input", { placeholder: "Description", ariaLabel: "Photo description", dir: "auto" }),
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
