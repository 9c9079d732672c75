/** @import { Tweet } from "../api/types.js" */
import { form, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** A button that opens a field for categories, and clears them when it is pressed again. */
export class CategoryFilter {
  /** @type {string[]} None means every post. */
  categories = [];

  /** @param {() => void} onChange */
  constructor(onChange) {
    const field = h("input", {
      ariaLabel: "Categories to show",
      placeholder: "Such as run, ride",
      pattern: "[, ]*([\\w\\-]{1,32}([, ]+|$))*",
      title: "Each is up to 32 of a-z, 0-9, _ and -",
      autocapitalize: "none",
    });
    const apply = () => {
      this.categories = field.value.toLowerCase().match(/[\w-]+/g) ?? [];
      onChange();
    };
    this.form = form(apply, h("div", "row", field, h("button", {}, "Filter")));
    this.form.classList.add("filter");
    this.form.hidden = true;
    this.button = iconButton("category", "Filter by category", () => {
      this.form.hidden = !this.form.hidden;
      this.button.ariaExpanded = String(!this.form.hidden);
      field.value = "";
      if (!this.form.hidden) field.focus();
      else if (this.categories.length > 0) apply();
    });
    this.button.ariaExpanded = "false";
  }

  /** @param {Tweet} tweet */
  admits({ category = "" }) {
    return this.categories.length === 0 || this.categories.includes(category);
  }
}
