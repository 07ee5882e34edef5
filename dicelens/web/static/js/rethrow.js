// Throwing some of a roll's dice again, by house rule.

import { act } from "./api.js";
import { button, group, hint } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";
import { dieFace } from "./die.js";
import { h } from "./dom.js";
import { change } from "./store.js";
import { dieName } from "./words.js";

export function rethrowButton(roll) {
  const { status, correctable, stamp, result } = roll;
  const offered = stamp && correctable && ["kept", "choosing"].includes(status) && result.dice.length > 0;
  return offered && button("small quiet", { onclick: () => pickDice(roll) }, "Throw some again");
}

function pickDice({ stamp, result }) {
  const places = new Set();
  const toggle = (place) => {
    if (!places.delete(place)) places.add(place);
    change();
  };
  const token = (die, at) =>
    h(
      "button.token",
      {
        type: "button",
        "aria-pressed": places.has(at + 1),
        onclick: () => toggle(at + 1),
      },
      dieFace(die),
      h("b", dieName(die)),
    );
  const takeUp = async () => (await act("throw-again", { stamp, places: [...places] })) && closeDialog();
  openDialog("Throw some again", () => [
    hint("For a house rule. Tap the dice to pick up; the log keeps one roll, and marks it."),
    group("tray.rethrow", "Dice to throw again", result.dice.map(token)),
    h(".actions.pinned", button("primary", { disabled: !places.size, onclick: takeUp }, "Pick these up")),
  ]);
}
