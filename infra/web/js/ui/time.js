import { all, h } from "./dom.js";
import { counted } from "./plural.js";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** @param {string} instant */
export function ago(instant) {
  const time = new Date(instant);
  return h("time", { dateTime: instant, title: time.toLocaleString() }, describe(time));
}

/**
 * Such as "3 hours left".
 * @param {string} end
 */
export function timeLeft(end) {
  const left = Date.parse(end) - Date.now();
  if (left < MINUTE) return "Ending soon";
  const [minutes, hours] = [Math.round(left / MINUTE), Math.round(left / HOUR)];
  if (minutes < 60) return `${counted(minutes, "minute")} left`;
  return `${hours < 24 ? counted(hours, "hour") : counted(Math.round(left / DAY), "day")} left`;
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
