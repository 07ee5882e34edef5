// Each character's results, beside what the odds of their rolls led one to expect.

import { fetched } from "./api.js";
import { chip, hint, section } from "./controls.js";
import { h } from "./dom.js";
import { change, ui } from "./store.js";
import { counted, label, toneOf } from "./words.js";

export function luckSection() {
  const tallies = fetched("luck", { typed: !ui.seenDiceOnly });
  const toggle = () => change({ seenDiceOnly: !ui.seenDiceOnly });
  return section(
    "Luck",
    chip(ui.seenDiceOnly, toggle, "Leave typed dice out"),
    tallies?.length === 0 && hint("Each character's results are set against their odds here."),
    tallies?.map(card),
  );
}

function card({ actor, title, rolls, results }) {
  const row = ({ name, got, expected }) =>
    h(
      "tr",
      { class: toneOf(name) },
      h("th", { scope: "row" }, label(name)),
      h("td", h("b", got)),
      h("td", expected.toFixed(1)),
    );
  const heading = (words) => h("th", { scope: "col" }, h("small", words));
  return h(
    ".card",
    { key: `${actor} ${title}` },
    h(
      "table.luck",
      h("caption", h("b", actor), ` · ${title}`),
      h("thead", h("tr", [counted(rolls, "roll"), "Got", "Expected"].map(heading))),
      h("tbody", results.map(row)),
    ),
  );
}
