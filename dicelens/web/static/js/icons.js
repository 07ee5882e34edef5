// Line icons on a grid of 24.

import { h } from "./dom.js";

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const SQUARE = "M8 4h8a4 4 0 0 1 4 4v8a4 4 0 0 1-4 4H8a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4z";
const VIDEO = "M5 6.5h8a2.5 2.5 0 0 1 2.5 2.5v6a2.5 2.5 0 0 1-2.5 2.5H5A2.5 2.5 0 0 1 2.5 15V9A2.5 2.5 0 0 1 5 6.5zM15.5 11l6-3.5v9l-6-3.5";
const PATHS = {
  camera: `M3 9a2 2 0 0 1 2-2h2.5L9 4.5h6L16.5 7H19a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z${circle(12, 12.5, 3.3)}`,
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6 6 18",
  dice: `${SQUARE}${circle(8.7, 8.7, 0.5)}${circle(12, 12, 0.5)}${circle(15.3, 15.3, 0.5)}`,
  edit: "M4 20l1-4.5L16 4.5a2.5 2.5 0 0 1 3.5 3.5L8.5 19z",
  keypad: [6, 12, 18].flatMap((y) => [6, 12, 18].map((x) => circle(x, y, 1))).join(""),
  log: "M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5",
  minus: "M6 12h12",
  noVideo: `${VIDEO}M3 3.5l16 17`,
  palette: `${circle(12, 8, 4.5)}${circle(7.5, 15.5, 4.5)}${circle(16.5, 15.5, 4.5)}`,
  pause: "M9 6v12M15 6v12",
  picture: `${SQUARE}M4.5 17l5-5 4 4 2-2 4 3.5${circle(15, 9, 1)}`,
  plus: "M6 12h12M12 6v12",
  resume: "M8 5.5v13L18.5 12z",
  secret: "M3 11c2.5 3 5.5 4.5 9 4.5s6.5-1.5 9-4.5M12 15.5V19M6.5 14 4.5 17M17.5 14l2 3",
  setup: `M4 7h9M19 7h1M4 17h1M11 17h9${circle(16, 7, 2.5)}${circle(8, 17, 2.5)}`,
  share: `${circle(6, 12, 2.5)}${circle(17.5, 5.5, 2.5)}${circle(17.5, 18.5, 2.5)}M8.3 10.7l7-4M8.3 13.3l7 4`,
  sheet: `${circle(12, 8, 3.8)}M4.5 20c1-4 4-5.5 7.5-5.5s6.5 1.5 7.5 5.5`,
  spell: "M11 4l2 6 6 2-6 2-2 6-2-6-6-2 6-2zM19 3v4M17 5h4",
  undo: "M8 5 4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-4",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M4 15v2a3 3 0 0 0 3 3h10a3 3 0 0 0 3-3v-2",
  video: VIDEO,
};

export function icon(name) {
  return h(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": true },
    h("path", { d: PATHS[name] }),
  );
}
