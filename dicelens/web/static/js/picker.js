// Saying what a die shows: a button for each of its faces, and a way to change its shape.

import { chip, group, textInput } from "./controls.js";
import { dieFace } from "./die.js";
import { h } from "./dom.js";
import { facesOf, faceText, shapeName, USUAL_SHAPES } from "./shapes.js";
import { change, store, ui } from "./store.js";

const MOST_BUTTONS = 30;

export function faceButtons(says, { colour, sides = 6, marks, value: chosen }, onclick) {
  const faces = facesOf(sides);
  if (faces.length > MOST_BUTTONS) {
    const typed = (text) => /^\d+$/.test(text.trim()) && onclick(Number(text));
    return textInput(says, "", typed, { inputmode: "numeric", placeholder: `1 to ${sides}` });
  }
  const face = (value) =>
    h(
      "button.face-button",
      {
        type: "button",
        "aria-label": faceText({ value, sides }),
        "aria-pressed": value === chosen,
        onclick: () => onclick(value),
      },
      dieFace({ value, colour, sides, marks }),
    );
  return group("faces", says, faces.map(face));
}

/** The usual shapes, and any other that is chosen or that the next roll takes. */
export function shapeChips(says, chosen, onclick) {
  const shapes = new Set([...USUAL_SHAPES, ...shapesOf(store.view.setup), chosen ?? 6]);
  const option = (sides) => chip(sides === chosen, () => onclick(sides), shapeName(sides));
  return group("chips.shapes", says, [...shapes].sort((a, b) => a - b).map(option));
}

export const shapesOf = ({ needs = [] }) => [...new Set(needs.map(({ sides }) => sides))];

export const pickShape = (about, sides) => change({ reshaped: { about, sides } });

export const pickedShape = (about) => (ui.reshaped?.about === about ? ui.reshaped.sides : null);

/**
 * A die's faces, and its shapes. A shape alone says nothing yet, since on another shape the same
 * numeral may be another value: `onpick` hears both. `about` names the die until then.
 */
export function diePicker(about, [ofValue, ofShape], die, onpick) {
  const sides = pickedShape(about) ?? die.sides ?? 6;
  return h(
    ".picker",
    shapeChips(ofShape, sides, (to) => pickShape(about, to)),
    faceButtons(ofValue, { ...die, sides }, (value) => onpick({ value, sides })),
  );
}
