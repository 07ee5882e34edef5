// The characters' sheets.

import { act } from "./api.js";
import { button, group, iconButton, stepper } from "./controls.js";
import { swatch } from "./die.js";
import { h } from "./dom.js";
import { edit, editStep, openEdit } from "./edits.js";
import { editCondition, editSheet } from "./forms.js";
import { called } from "./store.js";
import { capital, signed } from "./words.js";

const MOST_GEMS = 12;

/** `uses(part)` says whether that part of the sheet is wanted. */
export function characterCard(view, name, uses) {
  const sheet = view.state.characters[name];
  const rolling = view.intent.actor === name;
  const set = (terms) => edit("set-character", { name, ...terms });
  const rollAs = () => act("set-up", { actor: name });
  const figures = (pairs) =>
    pairs.length
      ? h(
          ".figures",
          pairs.map(([what, value]) => h("span", h("b", value), what)),
        )
      : button("small quiet", { onclick: () => editSheet(name) }, "Set them");
  const counter = (what, value, least) =>
    stepper(`${name}'s ${what}`, h("output", value ?? h("small", "unset")), (step) =>
      stepSheet(name, (now) => ({ [what]: Math.max((now[what] ?? 0) + step, least) })),
    );
  const conditions = Object.entries(sheet.conditions);
  const abilities = Object.entries(sheet.abilities).map(([what, n]) => [capital(what), signed(n)]);
  return h(
    "article.card.character",
    { key: name, class: rolling && "rolling", "aria-label": name },
    h(
      "header",
      h("h3", name),
      rolling
        ? h("span.badge.brass", "Rolling")
        : button("small quiet", { "aria-label": `Roll as ${name}`, onclick: rollAs }, "Roll as"),
      iconButton("edit", `Edit ${name}`, () => editSheet(name)),
    ),
    uses("magic") && row("Magic", magic(name, sheet, set)),
    uses("inventory") && row("Inventory", inventory(view, name, sheet)),
    uses("spells") && row("Spells", knownSpells(name, sheet.spells)),
    uses("level") && row("Level", counter("level", sheet.level, 1)),
    uses("boons") && row("Boons", counter("boons", sheet.boons, 0)),
    uses("approaches") && row("Approaches", figures(Object.entries(sheet.approaches))),
    (uses("conditions") || conditions.length > 0) &&
      row("Conditions", conditionTags(name, conditions)),
    uses("abilities") && row("Abilities", figures(abilities)),
  );
}

export function removable(says, onremove, ...content) {
  return h("span.tag", ...content, iconButton("close", `Remove ${says}`, onremove));
}

function stepSheet(name, termsOn) {
  editStep("set-character", ({ characters }) => ({ name, ...termsOn(characters[name]) }));
}

const row = (title, content) => h(".row", { key: title }, h("span.row-name", title), content);

function magic(name, { magic: left, max_magic: most }, set) {
  const gem = (_, at) =>
    h("button.gem", {
      type: "button",
      class: at < left && "full",
      "aria-label": `Set Magic to ${at + 1 === left ? at : at + 1}`,
      onclick: () => set({ magic: at + 1 === left ? at : at + 1 }),
    });
  const count = h("output", { "aria-label": `${name}'s Magic` }, `${left} of ${most}`);
  const step = (by) =>
    stepSheet(name, (now) => ({ magic: Math.min(Math.max(now.magic + by, 0), now.max_magic) }));
  return h(
    ".magic",
    most <= MOST_GEMS
      ? [group("gems", "Magic", Array.from({ length: most }, gem)), count]
      : stepper("Magic", count, step),
    left < most && button("small quiet", { onclick: () => edit("rest", { name }) }, "Rest"),
  );
}

function inventory(view, character, sheet) {
  const slot = ({ name: item, element }, at) =>
    removable(
      item,
      () => edit("remove-item", { character, item, element, slot: at + 1 }),
      element && swatch(called(element)),
      item,
      element && h("small", `${called(element)}, ${view.elements[element]}`),
    );
  const add = () => openEdit("add-item", { given: { character } });
  return h(
    ".chips",
    sheet.inventory.map(slot),
    iconButton("plus", `Add an item for ${character}`, add),
  );
}

/** With no list of their own, a character knows every spell. */
function knownSpells(character, spells) {
  const tag = (spell) => removable(spell, () => edit("unlearn-spell", { character, spell }), spell);
  const knowAll = () => edit("set-character", { name: character, clear: ["spells"] });
  const learn = () => openEdit("learn-spell", { given: { character } });
  return h(
    ".chips",
    spells ? spells.map(tag) : h("small", "All"),
    iconButton("plus", `Teach ${character} a spell`, learn),
    spells && button("small quiet", { onclick: knowAll }, "Know all"),
  );
}

function conditionTags(character, conditions) {
  const tag = ([name, filled]) => {
    const open = () => editCondition(character, name);
    const how = [filled.level, filled.approach].filter(Boolean).join(", ");
    return removable(
      name,
      () => edit("remove-condition", { character, name }),
      h(
        "button.link",
        { type: "button", class: filled.level, onclick: open },
        name,
        h("small", how),
      ),
    );
  };
  const add = () => openEdit("set-condition", { given: { character } });
  return h(
    ".chips",
    conditions.map(tag),
    iconButton("plus", `Add a condition for ${character}`, add),
  );
}
