/** @import { Media } from "../api/types.js" */
import { iconButton } from "./controls.js";
import { fill, h } from "./dom.js";

/** @typedef {Omit<Media, "media_key">} Photo In a tweet that is being edited, it may also be a video. */

/** The composer's rows of photos, each a URL and a description. */
export class PhotoFields {
  element = h("div", "stack");
  /** @type {Set<() => Photo>} A way to read each row. */
  #rows = new Set();
  #onRemoved;

  /** @param {() => void} onRemoved */
  constructor(onRemoved) {
    this.#onRemoved = onRemoved;
  }

  get rowCount() {
    return this.#rows.size;
  }

  get photos() {
    return [...this.#rows].map((read) => read()).filter((photo) => photo.url);
  }

  set photos(photos) {
    this.#rows.clear();
    fill(this.element);
    for (const photo of photos) this.addRow(photo);
  }

  /**
   * Gives the row's first field.
   * @param {Photo} [photo]
   */
  addRow(photo = { type: "photo", url: "" }) {
    const url = h("input", {
      type: "url",
      value: photo.url,
      placeholder: "https://…",
      ariaLabel: "Photo URL",
    });
    const description = h("input", {
      value: photo.alt_text ?? "",
      placeholder: "Description",
      ariaLabel: "Photo description",
      dir: "auto",
    });
    const read = () => ({
      ...(url.value === photo.url && { width: photo.width, height: photo.height }),
      type: photo.type,
      url: url.value.trim(),
      alt_text: description.value.trim() || undefined,
    });
    const remove = iconButton("close", "Remove the photo", () => {
      this.#rows.delete(read);
      row.remove();
      this.#onRemoved();
    });
    const row = this.element.appendChild(h("div", "row", url, description, remove));
    this.#rows.add(read);
    return url;
  }
}
