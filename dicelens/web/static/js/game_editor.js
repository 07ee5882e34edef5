// Writing a game: its text, and beside it the mistakes, the odds and some dice to try.

import { button, group, hint, stepper, textInput, warning } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";
import { dieFace, swatch } from "./die.js";
import { h } from "./dom.js";
import { field } from "./fields.js";
import { Draft } from "./game_draft.js";
import { icon } from "./icons.js";
import { odds } from "./odds.js";
import { faceButtons } from "./picker.js";
import { change } from "./store.js";
import { repeating } from "./taps.js";
import { toneOfResult } from "./words.js";

const FORMULAS = [
  ["count(pool >= 5), count(pool)", "the dice that pass, or all of them"],
  ["sum(pool), matches(pool)", "their total; the most that are alike"],
  ["highest(pool, 2), lowest(pool)", "the two highest, added; the lowest"],
  ["+ - * //, min, max, abs", "// divides, and rounds down"],
  ["== != < <= > >=, and, or, not", "a test is 1 or 0"],
  ["a if test else b", "pushed is how often the roll was pushed"],
];

const orSay = (work) => work.catch((error) => change({ error: error.message }));

/** For a `term` that names a game's file. */
export function editorButtons(term, chosen) {
  const opener = (name, picture, words) =>
    button("small", { onclick: () => orSay(edit(term, name)) }, icon(picture), words);
  return h(".tools", chosen && opener(chosen, "edit", "Edit"), opener("", "plus", "Write or import"));
}

async function edit(term, name) {
  const draft = await Draft.open(name);
  const save = () => orSay(draft.save(term.name).then(closeDialog));
  const discard = () => {
    draft.forget();
    closeDialog();
  };
  const content = () => [
    h(".game-editor", { ondrop: (event) => takeDropped(draft, event) }, source(draft), trial(draft)),
    h(
      ".actions.pinned",
      draft.isUnsaved && button("quiet", { onclick: discard }, "Discard"),
      importButton(draft),
      button("", { onclick: () => draft.export() }, "Export"),
      button("primary", { onclick: save }, draft.clash ? "Replace it" : "Save and play"),
    ),
  ];
  openDialog(name ? `Edit ${name}` : "A new game", content, "widest");
}

function source(draft) {
  const writes = (key) => (event) => draft.write({ [key]: event.target.value });
  const naming = { oninput: writes("name"), placeholder: "Its name, such as ambush" };
  const plain = { spellcheck: "false", autocapitalize: "none", autocorrect: "off" };
  return h(
    ".source",
    textInput("Name", draft.name, () => {}, naming),
    h("textarea", { "aria-label": "The game's file", value: draft.text, oninput: writes("text"), ...plain }),
    h(".mistake", { role: "status" }, warning(draft.problem) || hint("No mistakes.")),
    h(
      "details.more",
      h("summary", "What a formula may hold"),
      FORMULAS.map(([words, meaning]) => hint(h("code", words), " ", meaning)),
    ),
  );
}

function trial(draft) {
  const { terms = [], setup, pushes, result } = draft.trial;
  const term = (each) =>
    field(each, draft.terms[each.name], (n) => draft.tryWith({ terms: { ...draft.terms, [each.name]: n } }));
  const push = (step) => draft.tryWith({ pushed: Math.min(Math.max(draft.pushed + step, 0), pushes) });
  return h(
    ".trial",
    { class: draft.problem && "outdated" },
    terms.map(term),
    setup && [h("p.pick-up", setup.pick_up), odds(setup), h("h3", "Try it")],
    setup?.needs.filter(({ count, open }) => count || open).map((need) => pool(draft, need)),
    pushes > 0 &&
      h(".field.inline", h("span", "Pushed"), stepper("Pushed", h("output", Math.min(draft.pushed, pushes)), push)),
    result
      ? h(
          ".card.tried",
          { class: toneOfResult(result), role: "status" },
          h("h3", result.headline),
          result.steps.map((step) => h("small", step)),
        )
      : setup && hint("Tap a face for each die. Nothing is logged."),
  );
}

function pool(draft, { role, count, open, sides, colours: [colour] }) {
  const faces = Object.hasOwn(draft.dice, role) ? draft.dice[role] : [];
  const lay = (all) => draft.tryWith({ dice: { ...draft.dice, [role]: all } });
  const lying = (value, at) =>
    h(
      "button",
      {
        type: "button",
        "aria-label": `Take back ${value}`,
        onclick: () => lay(faces.filter((_, place) => place !== at)),
      },
      dieFace({ value, colour, sides }),
    );
  const tally = h("small", open ? faces.length : `${faces.length} of ${count}`);
  return h(
    ".pool",
    { key: `pool ${role}` },
    group("lying", `Dice in ${role}`, colour && swatch(colour), h("b", role), tally, faces.map(lying)),
    repeating(faceButtons(`Add to ${role}`, { colour, sides }, (value) => lay([...faces, value]))),
  );
}

function importButton(draft) {
  const onchange = async ({ target }) => {
    if (target.files.length) await orSay(draft.import(target.files[0]));
    target.value = ""; // or choosing the same file again would go unnoticed
  };
  // With no `accept`, since phones know no .toml and would offer no file at all.
  return h("label.button", "Import", h("input.unseen", { type: "file", onchange }));
}

/** Anywhere else on the page, a dropped file is a photo. */
function takeDropped(draft, event) {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  event.stopPropagation();
  orSay(draft.import(file));
}
