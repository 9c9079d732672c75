const SVG = "http://www.w3.org/2000/svg";

/** Strokes on a grid of 24. */
const PATHS = {
  back: "M19 12H5m6-7-7 7 7 7",
  bars: "M4 4v16M4 5.5h10v4H4M4 14.5h16v4H4",
  bookmark: "M6 4h12v17l-6-4.5L6 21z",
  category: "M4 4h7.5l9 9-7.5 7.5-9-9zM8.5 8.5h.1",
  check: "m4 13 5 5L20 6",
  close: "M6 6l12 12M18 6 6 18",
  community:
    "M12 3.5a2.7 2.7 0 1 0 .01 0zM5.7 14.5a2.7 2.7 0 1 0 .01 0zM18.3 14.5a2.7 2.7 0 1 0 .01 0zM8.5 17.2h7M10.5 8.7 7 14.6M13.5 8.7l3.5 5.9",
  compose: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  discover: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm4 5-2.5 5.5L8 16l2.5-5.5z",
  follow: "M10 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM3 20q1-5 7-5t7 5M19 7v6m-3-3h6",
  formula: "M17.5 7V5h-11l6 7-6 7h11v-2",
  forward: "M5 12h14m-6-7 7 7-7 7",
  hidden: "M3 12q3.5-6 9-6t9 6q-3.5 6-9 6t-9-6zM12 9.5a2.5 2.5 0 1 0 .01 0zM5 20 19 4",
  home: "M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z",
  keyboard: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14.5h8",
  like: "M12 20C6 16 3.5 12.5 3.5 9.3A4.5 4.5 0 0 1 12 7.3a4.5 4.5 0 0 1 8.5 2c0 3.2-2.5 6.7-8.5 10.7z",
  list: "M4.5 6h.1M4.5 12h.1M4.5 18h.1M9 6h11M9 12h11M9 18h11",
  lock: "M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11",
  more: "M5 11.3a.7.7 0 1 0 .01 0zM12 11.3a.7.7 0 1 0 .01 0zM19 11.3a.7.7 0 1 0 .01 0z",
  notifications: "M4.5 17 6 14v-4a6 6 0 0 1 12 0v4l1.5 3zM10 20.5h4",
  people:
    "M9 5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM2.5 20q1-5 6.5-5t6.5 5M16 5.5a3.3 3.3 0 0 1 0 6M18 15.5q3 1 3.5 4.5",
  photo: "M4 5h16v14H4zm0 11 5-5 4 4 2-2 5 5M15.5 9h.1",
  quote: "M10 12H4V6h6v6q0 5-4 6M20 12h-6V6h6v6q0 5-4 6",
  ranked: "M10.5 5q1 7 7.5 8-6.5 1-7.5 8-1-7-7.5-8 6.5-1 7.5-8zM18.5 3v5M16 5.5h5",
  refresh: "M19 8a8 8 0 1 0 1 5M20 3.5V9h-5.5",
  reply: "M6 5h12q3 0 3 3v6q0 3-3 3h-6l-5 4v-4H6q-3 0-3-3V8q0-3 3-3z",
  report: "M5 21V4h14l-3 4.5 3 4.5H5",
  retweet: "M3 8l3-3 3 3M6 5v11q0 2 2 2h5m8-2-3 3-3-3m3 3V8q0-2-2-2h-5",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  url: "M10 14l4-4M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const [svg, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.classList.add("icon");
  svg.ariaHidden = "true";
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
