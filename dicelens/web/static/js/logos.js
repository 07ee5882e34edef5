// Teaching a set what the logo on a die stands for.

import { act } from "./api.js";
import { button, group, hint, select } from "./controls.js";
import { dieFace } from "./die.js";
import { h } from "./dom.js";
import { closeUp } from "./picture.js";
import { faceText, shapeName } from "./shapes.js";
import { change } from "./store.js";

const shapeOf = new Map(); // what the player has chosen, by picture and die

const teach = (number, details) => act("teach", { step: "face", number, ...details });

export const faceOf = ({ faces }, { number }) => faces.find((face) => face.number === number);

export const logoName = (face) => `the logo for the ${faceText(face)} of a ${shapeName(face.sides)}`;

export const mayBearLogo = (die) => die.value === null || die.doubts.includes("value");

/** The dice that were not read, or whose face is being taught, each of which opens its editor. */
export function logoDice(calibration, pick) {
  const dice = calibration.dice.filter((die) => mayBearLogo(die) || faceOf(calibration, die));
  const tile = (die) =>
    h(
      "button.suspect",
      { type: "button", "aria-label": `The face of die ${die.number}`, onclick: () => pick(die.number) },
      closeUp(calibration.picture, die),
      h("small", faceOf(calibration, die) ? `is ${faceText(die)}` : "unsure"),
    );
  const title = "A logo for a number? Tap it, and say what it stands for.";
  return dice.length > 0 && group("line-up", "Logos", h("span", title), h(".suspects", dice.map(tile)));
}

export function logoEditor(calibration, die) {
  const { number } = die;
  const { objection, shapes, picture } = calibration;
  const taught = faceOf(calibration, die);
  const key = `${picture.name} ${number}`;
  const sides = shapeOf.get(key) ?? die.sides ?? 6;
  const reshape = (chosen) => {
    shapeOf.set(key, Number(chosen));
    change();
  };
  const face = (value) => {
    const pressed = taught?.value === value && taught.sides === sides;
    const onclick = () => teach(number, pressed ? {} : { value, sides });
    const props = { type: "button", "aria-label": faceText({ value, sides }), "aria-pressed": pressed, onclick };
    return h("button.face-button", props, dieFace({ value, sides }));
  };
  if (objection?.number === number) {
    const insist = () => teach(number, { value: objection.value, sides: objection.sides, sure: true });
    return h(
      ".actions.objection",
      { role: "alert" },
      h("p", `${objection.why} Teach it all the same?`),
      button("small", { onclick: () => teach(number, {}) }, "No, leave it"),
      button("small danger", { onclick: insist }, `Yes, it is ${objection.value}`),
    );
  }
  if (!(taught || mayBearLogo(die) || shapeOf.has(key))) {
    return button("small", { onclick: () => reshape(sides) }, "It shows a logo");
  }
  const options = shapes.map(([each]) => [each, shapeName(each)]);
  return [
    h("label.logo-shape", hint("A logo, on a"), select("Its shape", sides, options, reshape)),
    group("faces", `The logo on die ${number}`, new Map(shapes).get(sides).map(face)),
  ];
}
