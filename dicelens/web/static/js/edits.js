// Hand edits of sheets and trackers, made at once or through a form that the table describes.

import { act } from "./api.js";
import { button, hint, submit } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { field } from "./fields.js";
import { change, chosenGame, store } from "./store.js";

// Edits that may give a name which the campaign does not have yet.
const NAMES_ANEW = ["set-clock", "set-condition"];
const EXAMPLES = { ability: "agility=1, luck=-1", bindings: "orange=fiery, red=Ada" };
// The part of a character's sheet that a term sets, where that has another name.
const SHEET_PARTS = {
  force: "approaches",
  finesse: "approaches",
  mind: "approaches",
  presence: "approaches",
  ability: "abilities",
};
let stepping = Promise.resolve();

export const edit = (name, terms = {}) => act("edit", { edit: name, terms });

/** `termsIn(state)` waits until earlier steps are answered, so that quick taps add up. */
export function editStep(name, termsIn) {
  const step = () => edit(name, termsIn(store.view.state));
  stepping = stepping.then(step).catch(() => {}); // what was stepped may have been removed
}

export const formOf = (view, name) => view.forms.edits.find((form) => form.name === name);

/**
 * `given` terms are not asked for, and `filled` ones start with a value. `current(state)` gives the
 * values in force: they show until the player changes them, and only changes are saved.
 *
 * `save(changes, before)` may stand in for the plain edit; `before` holds what was changed, as it
 * was. `first` are further terms, `extra` goes beside Save, and `last(changes)` may give a `remark`
 * and other words for the `button`. With `anew`, its name is a new one.
 */
export function openEdit(name, options = {}) {
  const { given = {}, filled = {}, current = () => ({}), first = [], title, extra } = options;
  const { save = (changes) => edit(name, { ...changes, ...given }), last = () => ({}) } = options;
  const [changes, before] = [{ ...filled }, {}];
  const input = (term) => {
    const open = term.name === "name" && (options.anew || NAMES_ANEW.includes(name));
    const inForce = current(store.view.state)[term.name];
    const onchange = (value) => {
      if (!(term.name in changes)) before[term.name] = inForce;
      changes[term.name] = value;
      if (String(value ?? "") === String(inForce ?? "")) delete changes[term.name];
      change();
    };
    const described = { ...term, open, example: EXAMPLES[term.name] };
    const value = term.name in changes ? changes[term.name] : inForce;
    return field(described, value, onchange, { free: true });
  };
  let saving = false;
  const onsubmit = async () => {
    if (saving) return;
    document.activeElement.blur(); // on iOS a tapped button leaves the last text unreported
    saving = true;
    const unchanged = options.current && !Object.keys(changes).length;
    if (unchanged || (await save(changes, before))) closeDialog();
    saving = false;
  };
  const chosen = chosenGame(store.view);
  const wanted = (term) => {
    const usesIt = ({ uses }) => uses.includes(SHEET_PARTS[term.name] ?? term.name);
    return !name.endsWith("-character") || usesIt(chosen) || !store.view.forms.games.some(usesIt);
  };
  openDialog(title ?? formOf(store.view, name).title, (view) => {
    const form = formOf(view, name);
    const asked = [...first, ...form.terms.filter((term) => !(term.name in given))];
    const others = asked.filter((term) => !wanted(term));
    const { remark, button: words = "Save" } = last(changes);
    return h(
      "form.fields",
      { onsubmit: submit(onsubmit) },
      hint(form.help.replace(`${form.title}. `, "")),
      asked.filter(wanted).map(input),
      others.length > 0 &&
        h("details.more", h("summary", "For other games"), h(".fields", others.map(input))),
      h(".actions.pinned", remark && h("p", remark), extra, button("primary", { type: "submit" }, words)),
    );
  });
}
