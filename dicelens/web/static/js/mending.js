// Mending a taught set: one colour's name, binding and examples, and taking a lesson back.

import { act, fetched } from "./api.js";
import { button, chip, group, hint, submit, textInput } from "./controls.js";
import { askFirst, closeDialog, openDialog } from "./dialog.js";
import { swatch } from "./die.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { change } from "./store.js";

const LESSONS = { merging: "merge", teaching: "lesson" };

const mend = (step, details) => act("mend-set", { step, ...details });

/** `undo(sure)` takes back the set's last lesson. If that is its only one, the player is asked. */
export function undoLesson(set, lessons, undo) {
  if (lessons > 1) return undo(false);
  const words = `That is all that "${set}" knows, so taking it back removes the set.`;
  return askFirst("Remove the set?", words, "Remove the set", () => undo(true));
}

export function undoLessonButton({ set, lessons, last_lesson: { id, kind } }) {
  const onclick = () => undoLesson(set, lessons, (sure) => mend("undo", { lesson: id, sure }));
  return button("quiet", { onclick }, icon("undo"), `Undo the last ${LESSONS[kind] ?? kind}`);
}

/** What a colour may be bound to, for a text box whose `list` is "targets". */
export function targets({ elements, state }) {
  const names = [...Object.values(elements), ...Object.keys(state.characters)];
  return h("datalist", { id: "targets" }, names.map((value) => h("option", { value })));
}

export function mendColour(colour) {
  const typed = {};
  const picked = { id: null };
  const andClose = async (step, to) => (await mend(step, { colour, to })) && closeDialog();
  openDialog(`The colour ${colour}`, (view) => {
    const inUse = view.sets.in_use;
    const own = inUse?.colours.find(({ name }) => name === colour);
    if (!own) return hint(`The set has no colour "${colour}" any more.`);
    const others = inUse.colours.map(({ name }) => name).filter((name) => name !== colour);
    const was = { name: colour, target: own.bound_to ?? "" };
    const { name, target } = { ...was, ...typed };
    const namesake = others.find((other) => other.toLowerCase() === name.trim().toLowerCase());
    const save = async () => {
      if (target !== was.target && !(await mend("bind", { colour, to: target.trim() }))) return;
      delete typed.target;
      if (name === colour) closeDialog();
      else andClose(namesake ? "merge" : "rename", name);
    };
    const input = (title, key, value, props) => {
      const onchange = (text) => {
        typed[key] = text;
        change();
      };
      const oninput = (event) => onchange(event.target.value);
      const box = textInput(title, value, onchange, { oninput, autocapitalize: "none", ...props });
      return h(".field", { key }, h("span.field-name", title), box);
    };
    const merge = (other) => button("small", { onclick: () => andClose("merge", other) }, swatch(other), other);
    return [
      h(
        "form.fields",
        { onsubmit: submit(save) },
        input("Name", "name", name, { required: true }),
        input("Bound to", "target", target, { list: "targets", placeholder: "Element or pool" }),
        h(
          ".actions",
          button("danger", { onclick: () => andClose("remove", "") }, "Remove the colour"),
          button("primary", { type: "submit" }, namesake ? `Merge into ${namesake}` : "Save"),
        ),
      ),
      others.length > 0 && [
        hint("If these are the same dice as another colour, merge them into it:"),
        group("chips", "Merge into", others.map(merge)),
      ],
      examples(inUse, colour, others, picked),
      !view.calibration && targets(view),
    ];
  });
}

function examples({ set, last_lesson: last }, colour, others, picked) {
  const own = fetched("examples", { set, lesson: last.id })?.filter(({ name }) => name === colour);
  const pick = (id) => {
    picked.id = picked.id === id ? null : id;
    change();
  };
  const example = ({ id, body, more_like: like }, at) =>
    chip(picked.id === id, () => pick(id), swatch(colour, body), at + 1, like && `, more like ${like}`);
  const move = (to) => mend("move", { example: picked.id, to });
  const place = (other) => button("small", { onclick: () => move(other) }, swatch(other), other);
  return [
    hint("If one of its examples is another die, tap it to move it:"),
    group("chips", "Examples", own?.map(example)),
    own?.some(({ id }) => id === picked.id) &&
      h(
        ".editor",
        { key: picked.id, created: (panel) => panel.scrollIntoView({ block: "nearest" }) },
        group("chips", "Move it to", "Move it to", others.map(place)),
        textInput("A new colour's name", "", (to) => to && move(to), { placeholder: "A new colour" }),
      ),
  ];
}
