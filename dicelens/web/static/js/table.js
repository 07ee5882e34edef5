// The table page: draws all of it anew from the view at each change.

import { announce, keepingFocus, listenForKeys } from "./access.js";
import { connect } from "./api.js";
import { openCamera } from "./camera.js";
import { keepFilming } from "./capture.js";
import { prose } from "./controls.js";
import { dialog, refusal } from "./dialog.js";
import { useSwatches } from "./die.js";
import { h, render } from "./dom.js";
import { fairnessSection } from "./fairness.js";
import { header } from "./header.js";
import { icon } from "./icons.js";
import { logPane } from "./log.js";
import { luckSection } from "./luck.js";
import { setsSection } from "./sets.js";
import { setupPane } from "./setup.js";
import { sheetsPane } from "./sheets.js";
import { acceptDroppedPhotos } from "./sources.js";
import { spellsPane } from "./spells.js";
import { stage } from "./stage.js";
import { change, onChange, store, ui } from "./store.js";
import { ignoreDoubleTaps } from "./taps.js";

// On a wide screen the first two are always in view, beside one of the others.
const PANES = {
  play: { title: "Play", picture: "dice" },
  setup: { title: "Set up", picture: "setup" },
  sheets: { title: "Sheets", picture: "sheet", content: sheetsPane },
  spells: { title: "Spells", picture: "spell", content: spellsPane },
  log: { title: "Log", picture: "log", content: logPane },
  dice: {
    title: "Dice",
    picture: "palette",
    content: (view) => [setsSection(view), luckSection(), fairnessSection()],
  },
};

function page(view) {
  const side = PANES[ui.pane].content ? ui.pane : "sheets";
  const tab = ([name, { title, picture, content }]) =>
    h(
      "button.tab",
      {
        type: "button",
        class: [!content && "narrow-only", name === side && "beside"],
        "aria-current": name === ui.pane && "page",
        onclick: () => change({ pane: name }),
      },
      icon(picture),
      title,
    );
  return h(
    ".table",
    { "data-pane": side === ui.pane ? "side" : ui.pane },
    header(view),
    toasts(),
    setupPane(view),
    stage(view),
    h("nav.tabs", { "aria-label": "Panes" }, Object.entries(PANES).map(tab)),
    h(
      "aside.side",
      { "aria-label": PANES[side].title },
      h(".scroller", { key: side }, PANES[side].content(view)),
    ),
    dialog(view),
  );
}

function toasts() {
  return h(
    ".toasts",
    { role: "alert" },
    ui.fault
      ? h("p.toast", h("span", prose(ui.fault)))
      : !ui.connected && h("p.toast.offline", "The table cannot be reached. Trying again…"),
    ui.error && !ui.dialog && refusal(),
  );
}

let drawing = false;

function draw() {
  // Taking a focused input away makes it report its text, which would draw again in mid-draw.
  if (drawing) return queueMicrotask(draw);
  drawing = true;
  try {
    const { view } = store;
    useSwatches(view?.swatches ?? []);
    keepingFocus(() => render(document.querySelector("#page"), view ? page(view) : toasts()));
    if (view) announce(view);
  } finally {
    drawing = false;
  }
}

if (new URLSearchParams(location.hash.slice(1)).has("camera")) openCamera();
// The token has become a cookie, and the address bar may be on somebody's stream.
history.replaceState(null, "", location.pathname);
onChange(draw);
listenForKeys();
ignoreDoubleTaps();
acceptDroppedPhotos();
connect();
keepFilming();
