/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { Unavailable } from "../api/http.js";
import { fill, h } from "./dom.js";
import { keepingFocus } from "./focus.js";
import { icon } from "./icons.js";

const TOAST_MS = 6000;
const TYPING_PAUSE_MS = 150;

/**
 * It ignores presses while `act` is under way, and shows why `act` failed.
 * @param {Child} label
 * @param {() => unknown} act
 * @param {string} [className]
 */
export function button(label, act, className = "") {
  const element = h("button", { type: "button", className }, label);
  element.onclick = () => whileBusy(element, act).catch(toast);
  return element;
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} act
 */
export function iconButton(name, label, act) {
  return Object.assign(button(icon(name), act, `quiet ${name}`), { title: label, ariaLabel: label });
}

/**
 * @param {Record<string, string>} labels By value.
 * @param {Partial<HTMLSelectElement>} [properties]
 */
export function select(labels, properties = {}) {
  const options = Object.entries(labels).map(([value, label]) => h("option", { value }, label));
  return h("select", properties, ...options);
}

/**
 * If `submit` fails, the form says why and keeps what was typed.
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function form(submit, ...children) {
  const problem = h("p", { className: "error", role: "alert" });
  const element = h("form", "stack", ...children, problem);
  element.onsubmit = (event) => {
    event.preventDefault();
    fill(problem);
    whileBusy(element, submit).catch((error) => fill(problem, messageOf(error)));
  };
  return element;
}

/**
 * Disabling the element would take the keyboard's focus from it.
 * @param {HTMLElement} element
 * @param {() => unknown} act
 */
async function whileBusy(element, act) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await act();
  } finally {
    element.ariaBusy = null;
  }
}

/**
 * Gives a function that calls `act` once its own calls have paused.
 * @param {() => unknown} act
 */
export function afterTyping(act) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, TYPING_PAUSE_MS);
  };
}

export function spinner() {
  return h("div", { className: "spinner", role: "progressbar", ariaLabel: "Loading" });
}

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 */
export function failure(error, retry) {
  if (error instanceof Unavailable) return h("p", "notice", error.message);
  const message = h("p", { className: "error", role: "alert" }, messageOf(error));
  return h("div", "notice", message, button("Try again", retry));
}

/**
 * Stands in for what `load` makes, and for its failure.
 * @param {() => Promise<Node>} load
 * @param {(element: HTMLElement) => void} [onShown]
 */
export function eventually(load, onShown) {
  const element = h("div");
  const attempt = async () => {
    keepingFocus(element, () => fill(element, spinner()));
    fill(element, await load().catch((error) => failure(error, attempt)));
    onShown?.(element);
  };
  attempt();
  return element;
}

/** @param {unknown} news */
export function toast(news) {
  const element = h("p", { className: "toast", popover: "manual", role: "alert" }, messageOf(news));
  document.querySelector(".toast")?.remove();
  document.body.append(element);
  element.showPopover();
  setTimeout(() => element.remove(), TOAST_MS);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
