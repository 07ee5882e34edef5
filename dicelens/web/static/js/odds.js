// A roll's odds, as bars.

import { hint } from "./controls.js";
import { h } from "./dom.js";
import { label, percent, toneOf } from "./words.js";

const LONGEST_FRACTION = 13;
const MOST_UNFOLDED = 12;

export function odds({ odds: chances, no_odds: why }) {
  // A remedy in the command line's words is no help here.
  if (!chances) return hint(why.replace(/\. [^.]*(--|dicelens ).*$/, "."));
  const { bars, compare, further, mean } = chances;
  const outcomes = bars.map((chance) => bar(chance, toneOf(chance.label), label(chance.label)));
  const tables = further.map(({ title, bars: rows }) =>
    folded(title, list(title, rows.map((row) => bar(row, "plain")))),
  );
  if (bars.length > MOST_UNFOLDED) {
    return [average(mean), folded(`The odds of ${bars.length} results`, list("Odds", outcomes)), tables];
  }
  const traded = compare.length > 0 && [
    h("li.compare", "Success, with and without trading"),
    compare.map((chance) => bar(chance, "plain", label(chance.label))),
  ];
  return [!isForegone(bars) && list("Odds", outcomes, traded), average(mean), tables];
}

/** A game of tables alone has no outcomes to tell apart. */
export const isForegone = (bars) => bars.length === 1 && bars[0].label === "rolled";

const list = (says, ...rows) => h("ul.odds", { "aria-label": says }, rows);
const folded = (title, content) => h("details.more", { key: title }, h("summary", title), content);

function average(fraction) {
  const [above, below = 1n] = /^-?\d+(\/\d+)?$/.test(fraction) ? fraction.split("/").map(BigInt) : [];
  return above !== undefined && hint(`The average is ${(Number((1000n * above) / below) / 1000).toFixed(2)}.`);
}

function bar(chance, tone, words = chance.label) {
  return h(
    "li.bar",
    { class: tone, title: chance.fraction },
    h("span", words),
    h("small", chance.fraction.length <= LONGEST_FRACTION && chance.fraction),
    h("b", percent(chance)),
    h("i", { style: { "--share": `${chance.percent}%` } }),
  );
}
