/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
/** @import { NewPoll } from "../polls/fields.js" */
/** @import { Photo } from "./photo-fields.js" */
import { isUpload } from "../api/posts.js";
import { Upload } from "../api/upload.js";
import { fileChooser, PICTURES } from "../media/files.js";
import { UploadFields } from "../media/upload-fields.js";
import { PollFields } from "../polls/fields.js";
import { iconButton, toast } from "./controls.js";
import { h } from "./dom.js";
import { PhotoFields } from "./photo-fields.js";

const MOST_MEDIA = 4;

/** @typedef {{ photos: Photo[], uploads: Upload[], poll?: NewPoll }} Attached */

/**
 * What a composer adds to its text: up to four uploads and hosted photos, or else a poll.
 * @param {App} app
 * @param {Post | undefined} edited
 * @param {{ onChange: () => void, onProgress: () => void, onRemoved: () => void }} listeners
 */
export function attachments(app, edited, { onChange, onProgress, onRemoved }) {
  const photoFields = new PhotoFields(onRemoved);
  const uploadFields = new UploadFields({ onProgress, onRemoved });
  const pollFields = new PollFields(onRemoved);
  const mediaCount = () => photoFields.rowCount + uploadFields.uploads.length;
  const room = () => (pollFields.poll ? 0 : MOST_MEDIA - mediaCount());

  const addFiles = (/** @type {File[]} */ files) => {
    const taken = files.slice(0, room());
    for (const file of taken) uploadFields.add(new Upload(app.api, file));
    if (taken.length < files.length)
      toast(
        pollFields.poll ? "A poll cannot have pictures." : `A tweet takes ${MOST_MEDIA} pictures or videos.`,
      );
    onChange();
  };
  const choose = fileChooser({ accept: `${PICTURES},video/mp4`, multiple: true }, addFiles);
  const addUpload = iconButton("photo", "Add pictures or a video", choose);
  addUpload.hidden = !app.takesUploads;
  const addPhoto = iconButton(app.takesUploads ? "url" : "photo", "Add a photo by its URL", () => {
    photoFields.addRow().focus();
    onProgress();
  });
  const addPoll = iconButton("bars", "Add a poll", () => {
    pollFields.begin();
    onChange();
  });
  // An edit cannot add one.
  addPoll.hidden = edited !== undefined;

  return {
    element: h("div", "attachments", photoFields.element, uploadFields.element, pollFields.element),
    buttons: [addUpload, addPhoto, addPoll],
    addFiles,
    drawButtons() {
      addUpload.disabled = addPhoto.disabled = room() <= 0;
      addPoll.disabled = !!pollFields.poll || mediaCount() > 0;
    },
    /** @returns {Attached} */
    read: () => ({ photos: photoFields.photos, uploads: uploadFields.uploads, poll: pollFields.poll }),
    /** @param {Attached} [draft] Without one, it shows what the edited tweet has. */
    restore(draft) {
      const media = edited?.media ?? [];
      photoFields.photos = draft?.photos ?? media.filter((it) => !isUpload(it));
      uploadFields.uploads = draft?.uploads ?? media.filter(isUpload).map((it) => new Upload(app.api, it));
      pollFields.poll = draft?.poll;
    },
  };
}
