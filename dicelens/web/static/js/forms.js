// The forms that need more than the table describes: a sheet, a condition, a bane and a clock.

import { act } from "./api.js";
import { button } from "./controls.js";
import { closeDialog } from "./dialog.js";
import { edit, formOf, openEdit } from "./edits.js";
import { store } from "./store.js";

const APPROACHES = ["force", "finesse", "mind", "presence"];
// What a figure comes to when its box is emptied, where it cannot be unset.
const EMPTIED = { magic: 0, boons: 0, force: 1, finesse: 1, mind: 1, presence: 1 };

const isEmpty = (value) => String(value ?? "").trim() === "";
const alike = (one, other) => one.trim().toLowerCase() === other.trim().toLowerCase();

export function addCharacter() {
  const save = async (terms) => {
    const added = await edit("add-character", terms);
    if (added && store.view.intent.actor === null) act("set-up", { actor: terms.name });
    return added;
  };
  openEdit("add-character", { given: { clear: [] }, save });
}

export function editSheet(name) {
  const current = ({ characters }) => ({ new_name: name, ...figuresOf(characters[name]) });
  const save = async (changes, before) => {
    const { new_name: newName, ...figures } = changes;
    if (Object.keys(figures).length) {
      const terms = termsFor(figures, before, { ...current(store.view.state), ...changes });
      if (!(await edit("set-character", { name, ...terms }))) return false;
      for (const saved of Object.keys(figures)) delete changes[saved];
    }
    return newName === undefined || edit("rename-character", { name, new_name: newName });
  };
  const remove = async () => (await edit("remove-character", { name })) && closeDialog();
  const naming = formOf(store.view, "rename-character").terms.at(-1);
  openEdit("set-character", {
    title: name,
    given: { name, clear: [] },
    first: [{ ...naming, label: "Name", help: "Name." }],
    extra: button("danger", { onclick: remove }, "Remove the character"),
    current,
    save,
  });
}

function figuresOf({ approaches = {}, abilities = {}, ...figures } = {}) {
  const dice = Object.entries(approaches).map(([approach, n]) => [approach.toLowerCase(), n]);
  const ability = Object.entries(abilities).map((pair) => pair.join("="));
  return { ...figures, ...Object.fromEntries(dice), ability: ability.join(", ") };
}

/** The terms that make these `changes` and no other. `shown` is the whole form. */
function termsFor(changes, before, shown) {
  const terms = { ...changes, clear: [] };
  const emptied = Object.keys(changes).filter((name) => isEmpty(changes[name]));
  const noApproach = APPROACHES.every((name) => isEmpty(shown[name]));
  for (const name of emptied) {
    const isApproach = APPROACHES.includes(name);
    terms[name] = isApproach && noApproach ? null : (EMPTIED[name] ?? null);
    if (name === "level") terms.clear.push("level");
    if (isApproach && noApproach) terms.clear.push("approaches");
  }
  if ("ability" in changes) {
    const [was, now] = [before, changes].map(({ ability }) => entriesOf(ability));
    const nameIn = (entry) => entry.split("=")[0];
    const gone = was.map(nameIn).filter((name) => !now.some((each) => alike(nameIn(each), name)));
    terms.ability = now.filter((entry) => !was.includes(entry));
    terms.clear.push(...gone);
  }
  return terms;
}

function entriesOf(text) {
  return (text ?? "").split(/[,;]/).flatMap((entry) => entry.trim() || []);
}

export function editCondition(character, name) {
  const current = ({ characters }) => {
    const { level, approach } = characters[character]?.conditions[name] ?? {};
    return { level, approach: approach ?? "all" };
  };
  const save = (changes) => {
    const unpressed = changes.approach === null && { approach: "all" };
    return edit("set-condition", { character, name, ...changes, ...unpressed });
  };
  openEdit("set-condition", { title: name, given: { character, name }, current, save });
}

export function nameBane() {
  const kinds = formOf(store.view, "set-bane").terms.find(({ name }) => name === "kind");
  openEdit("set-bane", { title: "A bane of your own", anew: true, filled: { kind: kinds.suggestions[0] } });
}

/** Under the name of a clock that there is already, it says so before it starts that one again. */
export function startClock() {
  const namesake = ({ name = "" }) =>
    Object.entries(store.view.state.clocks).find(([known]) => alike(known, name));
  const last = (changes) => {
    const [name, clock] = namesake(changes) ?? [];
    if (!clock) return {};
    const remark = `There is already a clock "${name}", with ${clock.left} of ${clock.size} left.`;
    return { remark, button: isEmpty(changes.left) ? "Start it again" : "Change it" };
  };
  const save = (changes) => {
    const [, clock] = namesake(changes) ?? [];
    const anew = clock && isEmpty(changes.left) && { left: changes.size || clock.size };
    return edit("set-clock", { ...changes, ...anew });
  };
  openEdit("set-clock", { title: "Start a clock", filled: { linked: true }, last, save });
}
