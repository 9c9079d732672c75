/** @import { App } from "../app.js" */
import { isSigned } from "../api/links.js";
import { Upload } from "../api/upload.js";
import { avatar } from "../ui/account.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { fileChooser, PICTURES } from "./files.js";
import { uploadStatus } from "./upload-status.js";

/**
 * The profile editor's picture, which is an upload or a URL. Choosing either drops the other.
 * @param {App} app
 */
export function profilePictureField({ api, me, takesUploads }) {
  const { profile_image_url: present = "" } = me;
  // An upload's URL soon expires, so it must never be saved as the picture's own.
  const url = h("input", { defaultValue: isSigned(present) ? "" : present, type: "url" });
  url.placeholder = "https://…";
  const [preview, status] = [h("span"), h("div")];
  /** @type {Upload | undefined} */
  let upload;
  let isCleared = false;

  const show = (/** @type {string} */ profile_image_url) => {
    fill(preview, avatar({ ...me, profile_image_url }));
    remove.hidden = !profile_image_url;
  };
  const use = (/** @type {Upload | undefined} */ chosen) => {
    upload?.release();
    upload = chosen;
    isCleared = true;
    fill(status, chosen && uploadStatus(chosen, () => {}));
    show(chosen?.previewUrl ?? "");
  };
  const choose = button(
    "Choose a picture",
    fileChooser({ accept: PICTURES }, ([file]) => {
      url.value = "";
      use(file && new Upload(api, file));
    }),
  );
  choose.hidden = !takesUploads;
  const remove = button("Remove the picture", () => {
    url.value = "";
    use(undefined);
    (takesUploads ? choose : url).focus();
  });
  url.oninput = () => use(undefined);
  show(present);

  /** @returns {Record<string, string>} */
  const changes = () => {
    if (!upload) return isCleared ? { profile_image_url: url.value.trim() } : {};
    if (upload.id) return { profile_image_media_id: upload.id };
    throw new Error(
      upload.error ? "Choose another picture, or remove it." : "The picture is still on its way.",
    );
  };
  const buttons = h("div", "row wrap", preview, choose, remove);
  return {
    element: h("div", "stack picture-field", buttons, status, h("label", {}, "Picture URL", url)),
    changes,
  };
}
