// Setting up the next roll: who, which game, on what terms; then what to pick up, and the odds.

import { act } from "./api.js";
import {
  button,
  chip,
  group,
  hint,
  iconButton,
  section,
  select,
  textInput,
  warning,
} from "./controls.js";
import { swatch } from "./die.js";
import { h } from "./dom.js";
import { field, isMoot } from "./fields.js";
import { addCharacter } from "./forms.js";
import { editorButtons } from "./game_editor.js";
import { icon } from "./icons.js";
import { odds } from "./odds.js";
import { refereeToggle } from "./players.js";
import { called, change, chosenGame, ui } from "./store.js";
import { label } from "./words.js";

export function setupPane(view) {
  const game = chosenGame(view);
  const games = view.forms.games.map(({ name, title }) => [name, title]);
  return h(
    "aside.setup",
    { "aria-label": "The next roll" },
    h(
      ".scroller",
      section("Who rolls", refereeToggle(view), actors(view)),
      section(
        "Game",
        null,
        select("Game", game.name, games, (name) => act("set-up", { game: name })),
        terms(view, game),
      ),
    ),
    plan(view.setup),
  );
}

function actors({ state, intent }) {
  const actor = (name, words) =>
    chip(intent.actor === name, () => act("set-up", { actor: name }), words);
  return group(
    "chips",
    "Character",
    Object.keys(state.characters).map((name) => actor(name, name)),
    actor(null, "Nobody"),
    Object.keys(state.characters).length
      ? iconButton("plus", "New character", addCharacter)
      : button("quiet small", { onclick: addCharacter }, icon("plus"), "New character"),
  );
}

function terms({ intent, setup }, game) {
  const values = { ...intent.terms, ...ui.unsentTerms };
  const notOneself = (term) =>
    term.suggest === "characters"
      ? { ...term, suggestions: term.suggestions.filter((name) => name !== intent.actor) }
      : term;
  const asked = game.terms.map(notOneself).filter((term) => !isMoot(term, values[term.name]));
  const everyday = (term) => term.everyday || !game.terms.some((each) => each.everyday);
  const input = (term) => [
    field(term, values[term.name], (value) => setTerm(term.name, value)),
    term.suggest === "games" && editorButtons(term, values[term.name]),
  ];
  const others = asked.filter((term) => !everyday(term));
  const set =
    others.filter(({ name, default: usual }) => (values[name] ?? usual) !== usual).length +
    [intent.bind, intent.only, intent.note].filter((each) => each.length).length;
  const words = (name, title, placeholder, send) =>
    h(
      ".field",
      { key: name },
      h("span.field-name", title),
      textInput(title, [intent[name]].flat().join(", "), send, { placeholder }),
    );
  const list = (name) => (text) => act("set-up", { [name]: text.trim() ? [text] : [] });
  return h(
    ".fields",
    { key: game.name },
    asked.filter(everyday).map(input),
    (setup.own_terms ?? unlisted(game, values)).map(input),
    h(
      "details.more",
      h("summary", "More terms", set > 0 && h("span.badge", `${set} set`)),
      h(
        ".fields",
        others.map(input),
        words("bind", "Bind colours", "green=helpers, orange=fiery", list("bind")),
        words("only", "Count only these colours", "red, blue", list("only")),
        words("note", "Note for the log", "Picking the lock", (note) => act("set-up", { note })),
      ),
    ),
  );
}

/** While a file's terms are refused, those that were set must stay at hand, to mend or to empty. */
function unlisted(game, values) {
  const whole = { kind: "whole", minimum: -Infinity, maximum: Infinity, default: null };
  return Object.keys(values)
    .filter((name) => !game.terms.some((term) => term.name === name))
    .map((name) => ({ ...whole, name, label: label(name) }));
}

/** Shows the value at once, so that quick taps on a stepper add up. */
async function setTerm(name, value) {
  change({ unsentTerms: { ...ui.unsentTerms, [name]: value } });
  await act("set-up", { terms: { [name]: value } });
  if (ui.unsentTerms[name] === value) delete ui.unsentTerms[name];
  change();
}

function plan(setup) {
  const ready = button("primary narrow-only", { onclick: () => change({ pane: "play" }) }, "Ready");
  const named = { "aria-label": "Dice and odds", "aria-live": "polite" };
  if (setup.problem) return h("section.plan", named, warning(setup.problem));
  const bars = setup.odds?.bars;
  const even = setup.by_colour && bars?.every(({ fraction }) => fraction === bars[0].fraction);
  return h(
    "section.plan",
    named,
    h("p.pick-up", setup.pick_up),
    setup.to_type && h("p.hint", setup.to_type),
    warning(setup.unbound),
    setup.by_colour &&
      h(
        ".needs",
        setup.needs.map(({ role }) => h("span.tag", swatch(called(role)), called(role))),
      ),
    setup.steps.length > 0 && hint(setup.steps.join(" ")),
    setup.count === 0 &&
      button("primary", { onclick: () => act("type-dice", { dice: "" }) }, "Resolve with no throw"),
    even ? hint(`Each answer has a chance of ${bars[0].fraction}.`) : odds(setup),
    ready,
  );
}
