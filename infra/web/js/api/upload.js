/** @import { Api } from "./client.js" */
/** @import { Media } from "./types.js" */
import { ApiError } from "./http.js";

const PATH = "/2/media/upload";

/** @typedef {{ text: string, isSensitive: boolean }} Description */

/**
 * No route tells a stack's parameters. One that takes uploads finds fault with this id, and any other forbids
 * the question.
 * @param {Api} api
 */
export function takesUploads(api) {
  return api.get("Sign in", PATH, { media_id: "1" }).then(
    () => true,
    (error) => error instanceof ApiError && error.status === 400,
  );
}

/** A file on its way to the bucket, or one that is there. It belongs to a draft, so it outlives a dialog. */
export class Upload {
  /** @type {string | undefined} It has one once it can be attached. */
  id;
  /** @type {unknown} */
  error;
  /** The share of its bytes that have gone. */
  progress = 0;
  /** @type {Description} */
  description = { text: "", isSensitive: false };
  onChange = () => {};
  #described = this.description;
  #life = new AbortController();
  #api;
  #file;

  /**
   * @param {Api} api
   * @param {File | Media} source A file to send, or an upload that a tweet has already.
   */
  constructor(api, source) {
    this.#api = api;
    if (source instanceof File) {
      this.#file = source;
      this.name = source.name;
      this.isFilm = source.type.startsWith("video/");
      this.previewUrl = URL.createObjectURL(source);
      this.send();
    } else {
      this.id = source.media_key.split("_")[1];
      this.isFilm = source.type === "video";
      this.name = this.isFilm ? "Your video" : "Your picture";
      this.previewUrl = source.preview_image_url ?? source.url;
      this.description = this.#described = { text: source.alt_text ?? "", isSensitive: !!source.sensitive };
    }
  }

  /** Whether it failed through no fault of the file. */
  get isWorthRetrying() {
    return this.error instanceof ApiError && this.error.status !== 400;
  }

  async send() {
    const [file, { signal }] = [this.#file, this.#life];
    if (!file) return;
    const advance = (/** @type {number} */ share) => {
      this.progress = share;
      this.onChange();
    };
    this.error = undefined;
    advance(0);
    try {
      const { data } = await this.#api.send("Upload", "POST", `${PATH}/initialize`, {
        total_bytes: file.size,
      });
      signal.throwIfAborted();
      await put(data.upload_url, file, advance, signal);
      advance(1);
      await this.#api.send("Upload", "POST", `${PATH}/${data.id}/finalize`);
      this.id = data.id;
    } catch (error) {
      this.error = error;
    }
    if (!signal.aborted) this.onChange();
  }

  /** A tweet copies the description when it takes the upload, so this comes first. */
  async saveDescription() {
    const { id, description } = this;
    const { text, isSensitive } = description;
    if (text === this.#described.text && isSensitive === this.#described.isSensitive) return;
    const metadata = { alt_text: { text }, sensitive_media_warning: { other: isSensitive } };
    await this.#api.send("Describe an upload", "POST", "/2/media/metadata", { id, metadata });
    this.#described = description;
  }

  /** Stops sending, and lets go of the file. The server drops what is never attached. */
  release() {
    this.#life.abort();
    URL.revokeObjectURL(this.previewUrl);
  }
}

/**
 * `fetch` does not tell how much it has sent.
 * @param {string} url It is signed, so it gets no token.
 * @param {File} file
 * @param {(share: number) => void} onProgress
 * @param {AbortSignal} signal
 */
function put(url, file, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded }) => onProgress(loaded / file.size);
    request.onloadend = () => {
      if (request.status === 200) resolve(undefined);
      else reject(new ApiError("The file could not be sent.", 0));
    };
    signal.addEventListener("abort", () => request.abort());
    request.open("PUT", url);
    request.send(file);
  });
}
