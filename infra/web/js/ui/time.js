import { all, h } from "./dom.js";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** @param {string} instant */
export function ago(instant) {
  const time = new Date(instant);
  return h("time", { dateTime: instant, title: time.toLocaleString() }, describe(time));
}

export function keepTimesCurrent() {
  setInterval(() => {
    for (const time of all("time"))
      time.textContent = describe(new Date(time.getAttribute("datetime") ?? ""));
  }, MINUTE / 2);
}

/** @param {Date} time */
function describe(time) {
  const age = Date.now() - time.getTime();
  if (age < MINUTE) return "now";
  if (age < HOUR) return `${Math.floor(age / MINUTE)}m`;
  if (age < DAY) return `${Math.floor(age / HOUR)}h`;
  const year = time.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return time.toLocaleDateString(undefined, { year, month: "short", day: "numeric" });
}
