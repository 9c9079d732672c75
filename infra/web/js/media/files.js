// The ways in which a file comes to the page. The server judges it by its bytes, so none is refused here.

import { h } from "../ui/dom.js";

export const PICTURES = "image/jpeg,image/png,image/webp,image/gif";

/** @typedef {(files: File[]) => void} OnFiles */

/**
 * Gives a function that opens the system's chooser.
 * @param {{ accept: string, multiple?: boolean }} wanted
 * @param {OnFiles} onFiles
 */
export function fileChooser(wanted, onFiles) {
  const input = h("input", { type: "file", ...wanted });
  input.onchange = () => {
    onFiles([...(input.files ?? [])]);
    // Or the same file could not be chosen again.
    input.value = "";
  };
  return () => input.click();
}

/**
 * @param {HTMLElement} area
 * @param {OnFiles} onFiles
 */
export function takePastedAndDropped(area, onFiles) {
  /** @type {(event: Event, data: DataTransfer | null) => void} */
  const take = (event, data) => {
    if (!data?.files.length) return;
    event.preventDefault();
    onFiles([...data.files]);
  };
  area.onpaste = (event) => {
    // An office program copies text together with a picture of it.
    if (!event.clipboardData?.types.includes("text/rtf")) take(event, event.clipboardData);
  };
  area.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    area.classList.add("dropping");
  };
  area.ondragleave = () => area.classList.remove("dropping");
  area.ondrop = (event) => {
    area.classList.remove("dropping");
    take(event, event.dataTransfer);
  };
}
