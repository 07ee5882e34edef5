// The roll's dice in a row, and the buttons that correct one of them.

import { act } from "./api.js";
import { button, chip, group, iconButton } from "./controls.js";
import { dieFace, swatch } from "./die.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { diePicker, faceButtons, pickedShape, pickShape } from "./picker.js";
import { typedDie } from "./shapes.js";
import { called, change, ui } from "./store.js";
import { dieName } from "./words.js";

const MOST_IN_A_COLUMN = 2;
const MOST_AT_FULL_SIZE = 8;
const STATES = { aside: "set aside", dropped: "removed", "stand-in": "typed for a seen die" };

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
    const role = die.colour && die.role && called(die.role);
    const bound = role !== die.colour && role;
    const remark =
      STATES[die.state] ||
      (stress && die.doubted && "unsure") ||
      (die.kept && "kept") ||
      (die.read_as && "corrected") ||
      bound ||
      (die.typed && roll.picture && "typed");
    return h(
      "button.token",
      {
        type: "button",
        key: die.number,
        class: [die.state, stress],
        disabled: !roll.correctable || die.kept,
        "aria-label": [`${die.number ? `Die ${die.number}` : "Die"}: ${dieName(die)}`, remark]
          .filter(Boolean)
          .join(", "),
        "aria-expanded": !die.kept && ui.selected === die.number,
        onclick: () => select(roll, die.number),
      },
      dieFace(die),
      h("span", h("b", dieName(die, { drawn: true })), h("small", remark || (die.number && `die ${die.number}`))),
    );
  };
  const adding = { "aria-expanded": ui.selected === "new", onclick: () => select(roll, "new") };
  const spare = (die) => Number(["aside", "stand-in"].includes(die.state));
  const { length } = roll.dice;
  return group(
    length > MOST_AT_FULL_SIZE ? "tray.many" : length > MOST_IN_A_COLUMN ? "tray.several" : "tray",
    "The dice",
    [...roll.dice].sort((one, other) => spare(one) - spare(other)).map(token),
    roll.correctable && h("button.token.add", adding, icon("plus"), "Add a die"),
  );
}

export function editor(view, roll) {
  if (ui.selected === null || !roll.correctable) return null;
  if (ui.selected === "new") return editorPanel(adder(view, roll));
  const die = roll.dice.find(({ number }) => number === ui.selected);
  if (!die) return null;
  const rest = [remover(roll, die), colours(view, roll, die), reshaper(roll, die)];
  return editorPanel(values(roll, die), rest);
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

export function colourChips(view, says, chosen, onclick) {
  const wanted = view.setup.by_colour ? view.setup.needs.map(({ role }) => called(role)) : [];
  const option = (name) => chip(name === chosen, () => onclick(name), swatch(name), name);
  return group("chips", says, [...new Set([...wanted, ...view.colours])].map(option));
}

export const about = (roll, die) => `${roll.stamp} ${die.number}`;

/** A d6 with pips is seldom anything else, so its shapes stay out of sight until asked for. */
const showsShapes = (roll, die) =>
  die.sides !== 6 || die.marks === "numerals" || pickedShape(about(roll, die)) !== null;

export function values(roll, die) {
  const says = [`Value of die ${die.number}`, `Shape of die ${die.number}`];
  if (!showsShapes(roll, die)) return faceButtons(says[0], die, (value) => fix(roll, die, { value }));
  const shown = { ...die, sides: die.sides ?? roll.wanted_shapes?.[0] };
  return diePicker(about(roll, die), says, shown, (said) => fix(roll, die, said));
}

function reshaper(roll, die) {
  const onclick = () => pickShape(about(roll, die), die.sides);
  return !showsShapes(roll, die) && button("small quiet", { onclick }, "Another shape");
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
export function missedDie(roll, colour, anyShape = false) {
  const [sides = 6, ...others] = roll.wanted_shapes ?? [];
  const says = [`Add a ${colour ?? "missed"} die`, "Shape of the new die"];
  const add = (die) =>
    act("add-dice", { stamp: roll.stamp, dice: typedDie(colour, die.sides, die.value) });
  return anyShape || others.length || sides !== 6
    ? diePicker(`${roll.stamp} new`, says, { colour, sides }, add)
    : faceButtons(says[0], { colour }, (value) => add({ value, sides }));
}

function adder(view, roll) {
  const pick = (name) => change({ colourToAdd: name === ui.colourToAdd ? null : name });
  return [
    colourChips(view, "Colour of the new die", ui.colourToAdd, pick),
    missedDie(roll, ui.colourToAdd, true),
  ];
}

function fix(roll, die, said) {
  const same = Object.entries(said).every(([name, value]) => die[name] === value);
  if (same && !die.doubted && die.state !== "dropped" && roll.status === "kept") {
    return change({ selected: null }); // the log need not hear that nothing was wrong
  }
  return act("fix-die", { stamp: roll.stamp, number: die.number, ...said });
}
