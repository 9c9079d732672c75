/** @import { App } from "../app.js" */
import { profilePictureField } from "../media/profile-picture.js";
import { form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

/** @param {App} app */
export function openProfileEditor(app) {
  const { name, username, description = "" } = app.me;
  const fields = {
    name: h("input", { defaultValue: name, dir: "auto" }),
    username: h("input", { defaultValue: username, required: true, autocapitalize: "none" }),
    description: h("textarea", { dir: "auto", rows: 3 }, description),
  };
  const picture = profilePictureField(app);
  const lock = h("input", { type: "checkbox", defaultChecked: app.me.protected ?? false });
  const save = async () => {
    // Only these, so that what was changed elsewhere meanwhile stays.
    const changed = Object.entries(fields).filter(([, field]) => field.value !== field.defaultValue);
    /** @type {Record<string, string | boolean>} */
    const changes = Object.fromEntries(changed.map(([key, field]) => [key, field.value.trim()]));
    Object.assign(changes, picture.changes());
    if (lock.checked !== lock.defaultChecked) changes.protected = lock.checked;
    if (Object.keys(changes).length > 0) {
      await app.changeProfile("Edit the profile", changes);
      app.reloadColumns();
    }
    dialog.close();
  };
  const content = form(
    save,
    h("label", {}, "Name", fields.name),
    h("label", {}, "Username", fields.username),
    h("label", {}, "About you", fields.description),
    picture.element,
    h("label", "row", lock, "Protect your tweets"),
    h(
      "p",
      "faint",
      "Only your followers see them, and new ones need your approval. Turning it off approves all who wait.",
    ),
    h("button", "primary", "Save"),
  );
  const dialog = openDialog("Edit profile", h("div", "padded", content));
}
