import * as saved from "./saved.js";

/** Until a choice is made, the system's holds. */
export function applyTheme() {
  document.documentElement.dataset.theme = saved.theme.get();
}

export function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (saved.theme.get() || system) === "dark" ? "light" : "dark";
  saved.theme.set(next === system ? "" : next);
  applyTheme();
}
