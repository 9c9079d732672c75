/** @import { App } from "../app.js" */
import { Api } from "../api/client.js";
import { form, iconButton, messageOf } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { local } from "./stack.js";

/**
 * A button that opens a box for trying a ranking's formula, and goes back to the default when it is pressed
 * again. Only a service may store a formula, and only the local stack hands out a service's token.
 */
export class FormulaBox {
  /** @type {string | undefined} The ranking to ask for, if not the default. */
  ranking;
  #field = h("textarea", { ariaLabel: "Formula", spellcheck: false, autocapitalize: "none", required: true });
  #app;
  #onChange;

  /**
   * @param {App} app
   * @param {() => unknown} onChange
   */
  constructor(app, onChange) {
    this.#app = app;
    this.#onChange = onChange;
    const help = h(
      "p",
      "faint grow",
      "Arithmetic over signals such as likes, age_hours and custom.km. Seen tweets still come last.",
    );
    this.form = form(() => this.#try(), this.#field, h("div", "row", help, h("button", "primary", "Try")));
    this.form.classList.add("filter", "formula");
    this.form.hidden = true;
    this.#field.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.form.requestSubmit();
    };
    this.button = iconButton("formula", "Try a formula", () => (this.isOpen ? this.#close() : this.#open()));
    this.button.ariaExpanded = "false";
  }

  get isOpen() {
    return !this.form.hidden;
  }

  async #open() {
    this.#field.value ||= (await this.#asService("GET", "default")).data.score;
    this.form.hidden = false;
    this.button.ariaExpanded = "true";
    this.#field.focus();
  }

  async #close() {
    const { ranking } = this;
    this.form.hidden = true;
    this.button.ariaExpanded = "false";
    this.ranking = undefined;
    if (ranking) await Promise.all([this.#onChange(), this.#asService("DELETE", ranking)]);
  }

  async #try() {
    // One for each account, so that two tabs can try different ones.
    const name = `tried-by-${this.#app.me.id}`;
    await this.#asService("PUT", name, { score: this.#field.value }).catch((error) => {
      selectFault(this.#field, messageOf(error));
      throw error;
    });
    if (!this.isOpen) return;
    this.ranking = name;
    await this.#onChange();
  }

  /**
   * @param {string} method
   * @param {string} name
   * @param {object} [body]
   */
  async #asService(method, name, body) {
    const service = new Api("", await local.serviceToken());
    service.watcher = this.#app.api.watcher;
    return service.send("Try a formula", method, `/2/rankings/${name}`, body);
  }
}

/**
 * Selects the word or sign at the place that a refusal names. That counts code points, from 1.
 * @param {HTMLTextAreaElement} field
 * @param {string} refusal
 */
function selectFault(field, refusal) {
  const [, place] = /at character (\d+)/.exec(refusal) ?? [];
  if (!place) return;
  const start = [...field.value].slice(0, Number(place) - 1).join("").length;
  const [fault = ""] = /^([\p{L}\p{N}_.]+|.)/u.exec(field.value.slice(start)) ?? [];
  field.focus();
  field.setSelectionRange(start, start + fault.length);
}
