// What is drawn over the live picture: the tray, which can be dragged out, and help with the aim.

import { setTray } from "./api.js";
import { h } from "./dom.js";
import { change } from "./store.js";

const SMALLEST_SIDE = 5; // per cent, as the table demands
let drag = null;

/** The worst fault of the aim. Only with `always` does it also say that there is none. */
export function aimHelp({ aim }, always) {
  const tone = { good: "good", "no-dice": "plain" }[aim?.verdict] ?? "held";
  return aim && (always || tone === "held") && h("p.aim", { class: tone }, aim.advice);
}

/** Dims all but the `tray`, which is left, top, right and bottom in per cent. */
export function trayOutline(tray) {
  if (!tray) return null;
  const [left, top, right, bottom] = tray;
  const inset = [top, 100 - right, 100 - bottom, left].map((edge) => `${edge}%`).join(" ");
  return h(".tray-clip", h(".tray-outline", { style: { inset } }));
}

export function trayDragger({ tray }) {
  const onpointerdown = (event) => {
    event.currentTarget.setPointerCapture(event.pointerId);
    drag = { from: pointOf(event), to: pointOf(event), held: true };
  };
  const onpointermove = (event) => {
    if (!drag?.held) return;
    drag.to = pointOf(event);
    change();
  };
  const onpointercancel = () => {
    drag = null;
    change();
  };
  const onpointerup = async () => {
    if (!drag?.held) return;
    drag.held = false;
    const edges = edgesOf(drag);
    if (edges) await setTray(edges.join());
    if (!drag?.held) onpointercancel();
  };
  const handlers = { onpointerdown, onpointermove, onpointerup, onpointercancel };
  return h(".tray-dragger", handlers, trayOutline((drag && edgesOf(drag)) ?? tray));
}

function pointOf({ currentTarget, clientX, clientY }) {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  const shares = [(clientX - left) / width, (clientY - top) / height];
  return shares.map((share) => Math.round(100 * Math.min(Math.max(share, 0), 1)));
}

/** Null for a tap or a slip, which leaves the tray as it was. */
function edgesOf({ from, to }) {
  const [least, most] = [Math.min, Math.max].map((end) => from.map((it, at) => end(it, to[at])));
  return most.every((end, at) => end - least[at] >= SMALLEST_SIDE) ? [...least, ...most] : null;
}
