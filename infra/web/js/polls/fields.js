import { button, select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";

const FEWEST_OPTIONS = 2;
const MOST_OPTIONS = 4;
/** By minutes. */
const LENGTHS = {
  5: "5 minutes",
  30: "30 minutes",
  60: "1 hour",
  360: "6 hours",
  1440: "1 day",
  4320: "3 days",
  10080: "7 days",
};

/** @typedef {{ options: string[], duration_minutes: number }} NewPoll */

/** The composer's poll. It is empty until one is begun. */
export class PollFields {
  element = h("div", "stack");
  /** @type {HTMLInputElement[]} */
  #options = [];
  #list = h("div", "stack");
  #length = select(LENGTHS, { ariaLabel: "Poll length" });
  #more = button("Add a choice", () => this.#addOption("").focus());
  #remove;

  /** @param {() => void} onRemoved */
  constructor(onRemoved) {
    this.#remove = button("Remove the poll", () => {
      this.poll = undefined;
      onRemoved();
    });
  }

  /** @returns {NewPoll | undefined} */
  get poll() {
    if (this.#options.length === 0) return undefined;
    const options = this.#options.map((field) => field.value.trim()).filter(Boolean);
    return { options, duration_minutes: Number(this.#length.value) };
  }

  set poll(poll) {
    this.#options = [];
    fill(this.#list);
    fill(this.element);
    if (!poll) return;
    for (let index = 0; index < Math.max(FEWEST_OPTIONS, poll.options.length); index++)
      this.#addOption(poll.options[index] ?? "");
    this.#length.value = String(poll.duration_minutes);
    const ends = h("label", "row faint", "Ends after", this.#length);
    const buttons = h("div", "row wrap", this.#more, this.#remove);
    fill(this.element, h("fieldset", { className: "stack", ariaLabel: "Poll" }, this.#list, ends, buttons));
  }

  begin() {
    this.poll = { options: [], duration_minutes: 1440 };
    this.#options[0]?.focus();
  }

  /** @param {string} value */
  #addOption(value) {
    const number = this.#options.length + 1;
    const field = h("input", {
      value,
      ariaLabel: `Choice ${number}`,
      placeholder: number > FEWEST_OPTIONS ? `Choice ${number} (optional)` : `Choice ${number}`,
      // Unlike `maxLength`, this counts as the server does, in code points.
      pattern: ".{1,25}",
      title: "Up to 25 characters",
      dir: "auto",
    });
    this.#options.push(field);
    this.#more.hidden = number >= MOST_OPTIONS;
    return this.#list.appendChild(field);
  }
}
