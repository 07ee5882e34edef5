// How often each face has come up, for each colour, with the table's verdict.

import { fetched } from "./api.js";
import { hint, section } from "./controls.js";
import { swatch } from "./die.js";
import { h } from "./dom.js";
import { ui } from "./store.js";
import { capital } from "./words.js";

export function fairnessSection() {
  const tallies = fetched("stats", { typed: !ui.seenDiceOnly });
  return section(
    "Fairness",
    null,
    tallies?.length === 0 && hint("Each colour's faces are counted here, once there are rolls."),
    tallies?.map(chart),
  );
}

function chart({ colour, shape, faces, counts, rolls, verdict }) {
  const name = `${capital(colour ?? "no colour")} ${shape}`;
  const highest = Math.max(...counts);
  const share = (count) => ({ "--share": `${(100 * count) / highest}%` });
  const column = (count, at) =>
    h(
      "span.column",
      h("i", { style: share(count) }, count > 0 && h("b", count)),
      h("small", faces[at]),
    );
  const inWords = counts.map((count, at) => `face ${faces[at]}: ${count}`).join(", ");
  return h(
    "figure.card.chart",
    { key: name },
    h("figcaption", h("b", colour && swatch(colour), name), h("small", capital(verdict))),
    h(
      ".columns",
      { role: "img", "aria-label": inWords, style: share(rolls / counts.length) },
      counts.map(column),
    ),
  );
}
