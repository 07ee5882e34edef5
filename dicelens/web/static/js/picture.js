// The picture on the stage: the camera's or a still, with each die outlined and labelled.

import { aimHelp, trayOutline } from "./aiming.js";
import { pictureAddress } from "./api.js";
import { button } from "./controls.js";
import { dieFace } from "./die.js";
import { h } from "./dom.js";
import { keepLabelsClear } from "./labels.js";
import { faceText } from "./shapes.js";
import { change, ui } from "./store.js";
import { gone, liveCanvas, liveShape, startVideo, watchDice } from "./video.js";

const MOST_LABELLED = 14;
const MOST_TYPED = 24;
const OUTLINE = 1.55; // edges, so that a die turned any way fits inside
const CLOSE_UP = 1.9; // edges

/** The size of a die without pips is its whole width. */
const edgeOf = ({ size, marks }) => (marks === "pips" ? size : 0.8 * size);

/**
 * `picture` may be null. `caption(die)` labels a die, or `short(die)` where there is no room, and
 * `stress(die)` classes its outline. `otherwise` fills the stage when there is nothing to see.
 */
export function viewport(view, shown) {
  const { picture, dice, frozen, otherwise } = shown;
  const camera = view.camera;
  if (camera?.state === "live") startVideo();
  const canWatch = camera?.state === "live" && ui.connected && !camera.covered && liveShape();
  const fromCamera = picture?.from === "camera";
  const hasStill = Boolean(picture) || dice.length > 0;
  const preferLive = !hasStill || (fromCamera && !frozen && ui.selected === null);
  const live = canWatch && (hasStill ? preferLive !== ui.otherPicture : true);
  const placed = dice.filter((die) => die.x !== undefined);
  if (live && fromCamera) watchDice(picture, placed);
  const swap = () => change({ otherPicture: !ui.otherPicture });
  const shape = live ? liveShape() : picture?.width && picture.width / picture.height;
  let main = dice.length ? typedDice(dice) : otherwise;
  if (live) {
    const lying = placed.filter(({ number }) => !gone.includes(number));
    main = h(".frame", liveCanvas(), trayOutline(camera.tray), fromCamera && marks(shown, lying));
  } else if (picture?.width) {
    main = h(".frame", still(picture, "still"), marks(shown, placed));
  } else if (picture) {
    main = still(picture, "drawn");
  }
  return h(
    ".viewport",
    { class: [ui.reading && "reading", !live && !picture && "bare"], style: { "--shape": shape } },
    !live && picture && still(picture, "backdrop"),
    main,
    live && h("span.corner-note.on-air", camera.paused ? "Paused" : "Live"),
    live && aimHelp(camera, !hasStill),
    !live && frozen && fromCamera && h("span.corner-note", "Frozen while you choose"),
    live && hasStill && button("small swap", { onclick: swap }, "Show the roll"),
    canWatch &&
      !live &&
      h("button.inset", { "aria-label": "Show the camera", onclick: swap }, liveCanvas()),
    ui.reading && h("p.busy", { role: "status" }, "Reading the dice…"),
  );
}

/** One die, cut from the picture, since in a whole photo it may be too small to judge. */
export function closeUp(picture, die) {
  const { x, y } = die;
  if (!picture?.width || x === undefined) return null;
  const side = CLOSE_UP * edgeOf(die);
  const share = (pixels) => `${(100 * pixels) / side}%`;
  const [width, left, top] = [picture.width, side / 2 - x, side / 2 - y].map(share);
  const style = { width, left, top };
  return h("span.close-up", h("img", { src: pictureAddress(picture.name), alt: "", style }));
}

function still({ name }, kind) {
  const alt = kind === "backdrop" ? "" : "The dice as they were read";
  return h(`img.${kind}`, { key: `${kind} ${name}`, src: pictureAddress(name), alt });
}

function typedDice(dice) {
  const counted = dice.filter(({ state }) => state === "counted");
  const shown = counted.slice(0, MOST_TYPED);
  const style = { "--across": Math.max(Math.ceil(Math.sqrt(2.5 * shown.length)), 4) };
  return h(
    ".typed-dice",
    { style, "aria-hidden": true },
    shown.map((die) => dieFace(die)),
    counted.length > MOST_TYPED && h("span", `and ${counted.length - MOST_TYPED} more`),
  );
}

/** For pointers only: the tray beneath offers the same dice to keyboards and screen readers. */
function marks({ picture, caption, short = faceText, stress, onDie, onEmpty }, dice) {
  const place = (die) => ({
    left: `${(100 * (die.x - (OUTLINE * edgeOf(die)) / 2)) / picture.width}%`,
    top: `${(100 * (die.y - (OUTLINE * edgeOf(die)) / 2)) / picture.height}%`,
    width: `${(100 * OUTLINE * edgeOf(die)) / picture.width}%`,
  });
  const mark = (die) =>
    h(
      ".mark",
      {
        key: `${picture.name} ${die.number}`,
        class: [die.state, stress(die), die.number === ui.selected && "selected"],
        style: place(die),
        onclick: () => onDie(die),
      },
      h("span.caption", h("b", die.number), h("span", caption(die)), h("i", short(die))),
    );
  return h(
    ".marks",
    {
      class: dice.length > MOST_LABELLED && "crowded",
      "aria-hidden": true,
      updated: keepLabelsClear,
      onclick: (event) => event.target === event.currentTarget && onEmpty?.(),
    },
    dice.map(mark),
  );
}
