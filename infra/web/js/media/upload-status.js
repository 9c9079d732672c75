/** @import { Upload } from "../api/upload.js" */
import { button, messageOf } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { keepingFocus } from "../ui/focus.js";

/**
 * An upload's progress, or why it failed. It is hidden once the upload is ready.
 * @param {Upload} upload
 * @param {() => void} onChange
 */
export function uploadStatus(upload, onChange) {
  const bar = h("progress", { ariaLabel: `Uploading ${upload.name}` });
  const problem = h("p", { className: "error", role: "alert" });
  const retry = button("Try again", () => upload.send());
  const element = h("div", "upload-status", bar, problem);
  const draw = () => {
    // With no value the bar runs to and fro, while the server checks the file.
    if (upload.progress < 1) bar.value = upload.progress;
    else bar.removeAttribute("value");
    bar.hidden = !!upload.error;
    fill(problem, !!upload.error && messageOf(upload.error));
    if (upload.isWorthRetrying) element.append(retry);
    else keepingFocus(retry, () => retry.remove());
    element.hidden = upload.id !== undefined;
  };
  upload.onChange = () => {
    draw();
    onChange();
  };
  draw();
  return element;
}
