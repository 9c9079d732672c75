/** @import { Upload } from "../api/upload.js" */
import { iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { uploadStatus } from "./upload-status.js";

/** The composer's rows of uploads, each with a thumbnail, its progress and its description. */
export class UploadFields {
  element = h("div", "stack");
  /** @type {Set<Upload>} */
  #uploads = new Set();
  #listeners;

  /** @param {{ onProgress: () => void, onRemoved: () => void }} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
  }

  get uploads() {
    return [...this.#uploads];
  }

  set uploads(uploads) {
    this.#uploads.clear();
    fill(this.element);
    for (const upload of uploads) this.add(upload);
  }

  /** @param {Upload} upload */
  add(upload) {
    const text = h("input", {
      value: upload.description.text,
      placeholder: "Describe it",
      title: "For those who cannot see it",
      ariaLabel: "Description",
      maxLength: 1000,
      dir: "auto",
    });
    const sensitive = h("input", { type: "checkbox", checked: upload.description.isSensitive });
    const remove = iconButton("close", `Remove ${upload.name}`, () => {
      this.#uploads.delete(upload);
      upload.release();
      row.remove();
      this.#listeners.onRemoved();
    });
    const status = uploadStatus(upload, this.#listeners.onProgress);
    const fields = h("div", "stack grow", text, h("label", "row faint", sensitive, "Sensitive"), status);
    const row = h("div", { className: "upload row", role: "group", ariaLabel: upload.name });
    row.oninput = () => {
      upload.description = { text: text.value.trim(), isSensitive: sensitive.checked };
    };
    this.element.append(fill(row, thumbnail(upload), fields, remove));
    this.#uploads.add(upload);
  }
}

/** @param {Upload} upload */
function thumbnail({ isFilm, previewUrl: src }) {
  const element = h("span", { className: "thumbnail", ariaHidden: "true" });
  const onerror = () => fill(element, icon("photo"));
  return fill(element, isFilm ? h("video", { src, onerror }) : h("img", { src, alt: "", onerror }));
}
