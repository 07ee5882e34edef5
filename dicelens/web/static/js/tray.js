// The roll's dice in a row, and the buttons that correct one of them.

import { act } from "./api.js";
import { button, chip, group, iconButton } from "./controls.js";
import { dieFace, swatch } from "./die.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { called, change, ui } from "./store.js";
import { dieName } from "./words.js";

const MOST_IN_A_COLUMN = 2;
const MOST_AT_FULL_SIZE = 8;
const STATES = { aside: "set aside", dropped: "removed" };

const isAsked = (roll, die) =>
  roll.result.questions?.some((question) => question.dice.includes(die.number));

/** Dice that a question names hold the roll; other doubts cannot change its result. */
export function stressOf(roll, die) {
  const alone = roll.result.questions?.some(({ dice }) => String(dice) === String(die.number));
  if (alone || (isAsked(roll, die) && die.state === "counted")) return "asked";
  return die.doubted && die.state === "counted" && "doubted";
}

export function select(roll, what) {
  if (roll.correctable) change({ selected: ui.selected === what ? null : what });
}

export function tray(roll) {
  const token = (die) => {
    const stress = stressOf(roll, die);
    const bound = die.role !== die.colour && die.colour && die.role;
    const remark =
      STATES[die.state] ||
      (stress && die.doubted && "unsure") ||
      (die.read_as && "corrected") ||
      bound ||
      (die.sides !== 6 && `d${die.sides}`) ||
      (die.typed && roll.picture && "typed");
    return h(
      "button.token",
      {
        type: "button",
        key: die.number,
        class: [die.state, stress],
        disabled: !roll.correctable,
        "aria-label": [`Die ${die.number ?? ""}: ${dieName(die)}`, remark]
          .filter(Boolean)
          .join(", "),
        "aria-expanded": ui.selected === die.number,
        onclick: () => select(roll, die.number),
      },
      dieFace(die),
      h("span", h("b", dieName(die)), h("small", remark || (die.number && `die ${die.number}`))),
    );
  };
  const adding = { "aria-expanded": ui.selected === "new", onclick: () => select(roll, "new") };
  const spare = (die) => Number(die.state === "aside");
  const { length } = roll.dice;
  return group(
    length > MOST_AT_FULL_SIZE ? "tray.many" : length > MOST_IN_A_COLUMN ? "tray.several" : "tray",
    "The dice",
    [...roll.dice].sort((one, other) => spare(one) - spare(other)).map(token),
    roll.correctable && h("button.token.add", adding, icon("plus"), "Add a die"),
  );
}

export function editor(view, roll) {
  if (ui.selected === null) return null;
  if (ui.selected === "new") return editorPanel(adder(view, roll));
  const die = roll.dice.find(({ number }) => number === ui.selected);
  return die && editorPanel(values(roll, die), remover(roll, die), colours(view, roll, die));
}

export function editorPanel(...content) {
  const close = iconButton("close", "Close the editor", () => change({ selected: null }));
  const created = (panel) => {
    panel.focus({ preventScroll: true });
    panel.scrollIntoView({ block: "nearest" });
  };
  const named = { role: "group", "aria-label": "Correct the dice", tabindex: -1 };
  return h(".editor", { key: `editor ${ui.selected}`, created, ...named }, content, close);
}

export function faceButtons(says, { colour, sides = 6, value: chosen }, onclick) {
  const face = (value) =>
    h(
      "button.face-button",
      {
        type: "button",
        "aria-label": value,
        "aria-pressed": value === chosen,
        onclick: () => onclick(value),
      },
      dieFace({ value, colour, sides }),
    );
  return group(
    "faces",
    says,
    Array.from({ length: sides }, (_, at) => face(at + 1)),
  );
}

export function colourChips(view, says, chosen, onclick) {
  const wanted = view.setup.by_colour ? view.setup.needs.map(({ role }) => called(role)) : [];
  const option = (name) => chip(name === chosen, () => onclick(name), swatch(name), name);
  return group("chips", says, [...new Set([...wanted, ...view.colours])].map(option));
}

export function values(roll, die) {
  return faceButtons(`Value of die ${die.number}`, die, (value) => fix(roll, die, { value }));
}

export function colours(view, roll, die) {
  const onclick = (colour) => fix(roll, die, { colour });
  return colourChips(view, `Colour of die ${die.number}`, die.colour, onclick);
}

export function remover(roll, die, words = "Remove this die") {
  if (die.state === "dropped") {
    return button("small", { onclick: () => fix(roll, die, {}) }, "Put it back");
  }
  const onclick = () => act("drop-die", { stamp: roll.stamp, number: die.number });
  return button("small danger", { onclick }, words);
}

/** A face for a die that was missed. `colour` is fixed where the roll says which is lacking. */
export function missedDie(roll, colour) {
  const sides = roll.most_sides;
  const add = (value) =>
    act("add-dice", { stamp: roll.stamp, dice: colour ? `${colour}=${value}` : `${value}` });
  return faceButtons(`Add a ${colour ?? "missed"} die`, { colour, sides }, add);
}

function adder(view, roll) {
  const pick = (name) => change({ colourToAdd: name === ui.colourToAdd ? null : name });
  return [
    colourChips(view, "Colour of the new die", ui.colourToAdd, pick),
    missedDie(roll, ui.colourToAdd),
  ];
}

function fix(roll, die, said) {
  const same = Object.entries(said).every(([name, value]) => die[name] === value);
  if (same && !die.doubted && die.state !== "dropped" && roll.status === "kept") {
    return change({ selected: null }); // the log need not hear that nothing was wrong
  }
  return act("fix-die", { stamp: roll.stamp, number: die.number, ...said });
}
