// The spellbook: what the scene allows, and the chance of each with the Magic in hand.

import { act, fetched } from "./api.js";
import { hint, iconButton, section, textInput, warning } from "./controls.js";
import { dieFace } from "./die.js";
import { h } from "./dom.js";
import { edit, openEdit } from "./edits.js";
import { called, change, ui } from "./store.js";
import { percent } from "./words.js";

export function spellsPane(view) {
  const book = fetched("spells", { search: ui.spellSearch, revision: view.revision });
  const { spells: found = [], more, problem } = book ?? {};
  const search = (spellSearch) => change({ spellSearch });
  return section(
    "Spellbook",
    iconButton("plus", "Write a spell", () => openEdit("save-spell")),
    warning(problem),
    textInput("Find a spell", ui.spellSearch, search, {
      placeholder: "Find a spell or a colour",
      oninput: (event) => search(event.target.value),
    }),
    h(
      "ul.spells",
      found.map((spell) => entry(view, spell)),
    ),
    more > 0 && hint(`And ${more} more. Type a part of a name to find one.`),
    book && !problem && !found.length && hint("No spell matches."),
  );
}

function entry({ intent, state, forms }, spell) {
  const { name, recipe, allowed } = spell;
  const game = forms.games.find(({ uses }) => uses.includes("spells")).name;
  const chosen = intent.game === game && intent.terms.spell === name;
  const choose = async () =>
    (await act("set-up", { game, terms: { spell: name } })) &&
    matchMedia("(max-width: 1079px)").matches &&
    change({ pane: "play" });
  const part = ([element, value]) => {
    const colour = called(element);
    return h("span", dieFace({ value, colour }), `${colour} ${value}`);
  };
  return h(
    "li",
    { key: name },
    h(
      "button.card.spell",
      { type: "button", class: !allowed && "barred", "aria-pressed": chosen, onclick: choose },
      h("b", name),
      h(
        "span.chance",
        allowed ? percent({ percent: spell.percent, fraction: spell.success }) : "Barred",
      ),
      h("span.recipe", Object.entries(recipe).map(part)),
      h("small", spell.why || spell.text),
    ),
    Object.hasOwn(state.spells, name) &&
      iconButton("close", `Forget ${name}`, () => edit("forget-spell", { name })),
  );
}
