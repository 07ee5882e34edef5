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

export const edit = (name, terms = {}) => act("edit", { edit: name, terms });

/** `given` terms are not asked for; `filled` ones start with a value. `extra` goes beside Save. */
export function openEdit(name, { given = {}, filled = {}, title, extra } = {}) {
  const formIn = (view) => view.forms.edits.find((form) => form.name === name);
  const values = { ...filled };
  const input = (term) => {
    const open = term.name === "name" && NAMES_ANEW.includes(name);
    const onchange = (value) => {
      values[term.name] = value;
      change();
    };
    const described = { ...term, open, example: EXAMPLES[term.name] };
    return field(described, values[term.name], onchange, { free: true });
  };
  const save = async () => {
    if (!(await edit(name, { ...values, ...given }))) return;
    closeDialog();
    if (name === "add-character" && store.view.intent.actor === null) {
      act("set-up", { actor: values.name });
    }
  };
  const chosen = chosenGame(store.view);
  const wanted = (term) => {
    const usesIt = ({ uses }) => uses.includes(SHEET_PARTS[term.name] ?? term.name);
    return !name.endsWith("-character") || usesIt(chosen) || !store.view.forms.games.some(usesIt);
  };
  openDialog(title ?? formIn(store.view).title, (view) => {
    const form = formIn(view);
    const asked = form.terms.filter((term) => !(term.name in given));
    const others = asked.filter((term) => !wanted(term));
    return h(
      "form.fields",
      { onsubmit: submit(save) },
      hint(form.help.replace(`${form.title}. `, "")),
      asked.filter(wanted).map(input),
      others.length > 0 &&
        h("details.more", h("summary", "For other games"), h(".fields", others.map(input))),
      h(".actions.pinned", extra, button("primary", { type: "submit" }, "Save")),
    );
  });
}
