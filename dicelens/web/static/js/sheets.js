// The sheets' pane: the characters, and the trackers that the whole table shares.

import { characterCard, removable } from "./characters.js";
import { button, chip, hint, iconButton, section, select, stepper } from "./controls.js";
import { swatch } from "./die.js";
import { h } from "./dom.js";
import { edit, editStep, openEdit } from "./edits.js";
import { addCharacter, nameBane, startClock } from "./forms.js";
import { called, change, chosenGame, ui } from "./store.js";
import { capital } from "./words.js";

const PENALTIES = [1, 2, 3, 4, 5];

export function sheetsPane(view) {
  const { characters, scene, banes, clocks } = view.state;
  const uses = (part) => ui.everyTracker || chosenGame(view).uses.includes(part);
  const any = (tracker) => Object.keys(tracker).length > 0;
  const add = (says, name, options) => iconButton("plus", says, () => openEdit(name, options));
  const newScene = () => edit("set-scene", { new: true });
  return [
    section(
      "Characters",
      iconButton("plus", "Add a character", addCharacter),
      Object.keys(characters).map((name) => characterCard(view, name, uses)),
      !any(characters) &&
        hint("Add a character, and rolls will keep their Magic, boons and conditions."),
    ),
    uses("scene") &&
      section(
        "Scene",
        any(scene) && button("small quiet", { onclick: newScene }, "New scene"),
        h(
          ".scene",
          Object.entries(view.elements).map((each) => element(each, scene[each[0]])),
        ),
      ),
    (uses("banes") || any(banes)) &&
      section(
        "Banes in play",
        add("Put a bane in play", "set-bane", { given: { kind: null } }),
        Object.entries(banes).map(([name, steps]) => bane(name, steps, view.banes[name])),
        !any(banes) && hint("None, so far."),
        ownBanes(view.state),
      ),
    (uses("clocks") || any(clocks)) &&
      section(
        "Clocks",
        iconButton("plus", "Start a clock", startClock),
        Object.entries(clocks).map(clock),
        !any(clocks) && hint("No threat is counting down."),
      ),
    section("Bound colours", add("Bind colours", "bind"), bindings(view.state)),
    h(
      ".chips",
      chip(
        ui.everyTracker,
        () => change({ everyTracker: !ui.everyTracker }),
        "Show every game's trackers",
      ),
      button("small", { onclick: editRulings }, "Rulings"),
    ),
  ];
}

const editRulings = () => openEdit("settings", { current: ({ settings }) => settings });

function element([colour, name], scarcity) {
  const status = scarcity?.status ?? "available";
  const penalties = new Set([...PENALTIES, scarcity?.penalty || 1]);
  const options = [
    ["available", "Available"],
    ...[...penalties].map((penalty) => [`scarce=${penalty}`, `Scarce, −${penalty}`]),
    ["absent", "Absent"],
  ];
  const set = (choice) => {
    const [term, penalty] = choice.split("=");
    edit("set-scene", { [term]: [penalty ? `${colour}=${penalty}` : colour] });
  };
  const value = status === "scarce" ? `scarce=${scarcity.penalty}` : status;
  return h(
    ".element",
    { class: status },
    h("span", swatch(called(colour)), h("b", capital(name)), h("small", called(colour))),
    select(`${capital(name)} (${called(colour)})`, value, options, set),
  );
}

function bane(name, steps, meaning) {
  return h(
    ".card.tracker",
    { key: name },
    h("span", h("b", name), h("small", meaning)),
    stepper(name, h("output", steps), (by) =>
      editStep("set-bane", ({ banes }) => ({ name, steps: Math.max((banes[name] ?? 0) + by, 0) })),
    ),
  );
}

/** The table's own names that are not in play. */
function ownBanes({ banes, bane_kinds: kinds = {} }) {
  const names = Object.keys(kinds).filter((name) => !Object.hasOwn(banes, name));
  const tag = (name) => removable(name, () => edit("forget-bane", { name }), name);
  return h(".chips", names.map(tag), button("small", { onclick: nameBane }, "Name your own"));
}

function clock([name, { left, size, linked = false }]) {
  const linking = h("span", { title: "Linked to every roll" }, "Linked");
  const point = (turn) =>
    `${24 + 21 * Math.sin(2 * Math.PI * turn)} ${24 - 21 * Math.cos(2 * Math.PI * turn)}`;
  const segment = (_, at) =>
    h("path", {
      class: at < size - left && "spent",
      d: `M24 24L${point(at / size)}A21 21 0 0 1 ${point((at + 1) / size)}z`,
    });
  const step = (by) =>
    by < 0
      ? editStep("tick-clock", () => ({ name }))
      : editStep("set-clock", ({ clocks }) => ({ name, left: Math.min(clocks[name].left + 1, size) }));
  return h(
    ".card.tracker",
    { key: name, class: left === 0 && "fired" },
    h(
      "svg.clock",
      { viewBox: "0 0 48 48", "aria-hidden": true },
      Array.from({ length: size }, segment),
    ),
    h(
      "span",
      h("b", name),
      h("small", left ? `${left} of ${size} left` : "It happens"),
      chip(linked, () => edit("set-clock", { name, linked: !linked }), linking),
    ),
    stepper(name, null, step),
    iconButton("close", `Remove ${name}`, () => edit("remove-clock", { name })),
  );
}

function bindings({ elements, pools }) {
  const bound = [...Object.entries(elements), ...Object.entries(pools)];
  if (!bound.length) return hint("Give a colour to a character, a pool or another element.");
  const tag = ([colour, target]) =>
    removable(colour, () => edit("unbind", { colour }), swatch(colour), `${colour} is ${target}`);
  return h(".chips", bound.map(tag));
}
