// The camera's live picture. A frame is asked for only once the last has been shown.

import { address, pictureAddress } from "./api.js";
import { h } from "./dom.js";
import { poll } from "./poll.js";
import { change, store } from "./store.js";

const THUMB = 96;
const STILL_THERE = 26; // mean difference in levels, out of 255, under which a die has not moved
const FRAME_MS = 60;
const OWN_FRAME_MS = 90; // the device that films needs its time for sending
const OWN_MS = 1000;
const thumb = Object.assign(document.createElement("canvas"), { width: THUMB, height: THUMB });
let frame = null;
let started = false;
let marked = null;
let ownShownAt = -Infinity;

/** The dice, by number, that no longer lie where they were read. Their outlines are hidden. */
export let gone = [];

/** The frames' width over their height, or null before the first. */
export const liveShape = () => frame && frame.width / frame.height;

export function startVideo() {
  if (started) return;
  started = true;
  stayAwake();
  document.addEventListener("visibilitychange", stayAwake);
  const fromAfar = ({ camera }) =>
    camera?.state === "live" && !camera.covered && performance.now() - ownShownAt > OWN_MS;
  poll(address("camera/picture"), {
    onNews: (jpeg) => createImageBitmap(jpeg).then(show),
    wanted: () => inView() && fromAfar(store.view),
    everyMs: FRAME_MS,
  });
}

/** The device that is the camera shows its own frames, and fetches none. */
export function showOwnVideo(video) {
  if (performance.now() - ownShownAt < OWN_FRAME_MS) return;
  ownShownAt = performance.now();
  if (inView()) createImageBitmap(video).then(show, () => {}); // it may just have been stopped
}

export function liveCanvas() {
  return h("canvas.live", { role: "img", "aria-label": "The camera's picture", updated: paint });
}

/** Says which dice are outlined on the live picture, and in which still they were read. */
export function watchDice(picture, dice) {
  if (marked?.picture.name !== picture.name) {
    const watched = (marked = { picture });
    const still = Object.assign(new Image(), { src: pictureAddress(picture.name) });
    still.onload = () => (watched.levels = levelsOf(still));
    gone = [];
  }
  marked.dice = dice;
}

/** Nobody touches the laptop under a camera, so its screen would go dark. A browser may refuse. */
export function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request().catch(() => {});
}

const screens = () => [...document.querySelectorAll("canvas.live")];
const inView = () => !frame || (!document.hidden && screens().some((each) => each.offsetWidth));

function show(bitmap) {
  const shape = liveShape();
  frame?.close();
  frame = bitmap;
  screens().forEach(paint);
  const before = gone;
  if (marked?.levels) gone = movedDice(levelsOf(frame));
  if (shape !== liveShape() || String(before) !== String(gone)) change();
}

function paint(canvas) {
  if (!frame) return;
  if (canvas.width !== frame.width || canvas.height !== frame.height) {
    Object.assign(canvas, { width: frame.width, height: frame.height });
  }
  canvas.getContext("2d").drawImage(frame, 0, 0);
}

function levelsOf(image) {
  const pen = thumb.getContext("2d", { willReadFrequently: true });
  pen.drawImage(image, 0, 0, THUMB, THUMB);
  return pen.getImageData(0, 0, THUMB, THUMB).data;
}

function movedDice(now) {
  const { picture, levels, dice } = marked;
  const cells = (centre, size, whole) => {
    const [from, to] = [-1, 1].map((side) => ((centre + (side * size) / 2) / whole) * THUMB);
    return [Math.max(Math.floor(from), 0), Math.min(Math.ceil(to), THUMB)];
  };
  const moved = ({ x, y, size }) => {
    const [left, right] = cells(x, size, picture.width);
    const [top, bottom] = cells(y, size, picture.height);
    let difference = 0;
    for (let row = top; row < bottom; row++) {
      for (let at = 4 * (row * THUMB + left); at < 4 * (row * THUMB + right); at++) {
        difference += Math.abs(now[at] - levels[at]);
      }
    }
    return difference > STILL_THERE * 3 * (right - left) * (bottom - top);
  };
  return dice.filter(moved).map(({ number }) => number);
}
