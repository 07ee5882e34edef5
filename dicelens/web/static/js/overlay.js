// The overlay for OBS: the last roll, and nothing to press.

import { dieFace, useSwatches } from "./die.js";
import { h, render } from "./dom.js";
import { follow } from "./poll.js";
import { capital, countedDice, dieName, SOURCES, toneOfResult } from "./words.js";

const MOST_DICE = 20;

function card(roll) {
  const { result } = roll;
  const dice = countedDice(roll);
  const more = dice.length - MOST_DICE;
  return h(
    "section.roll",
    { key: `${roll.entry} ${result.headline}`, class: toneOfResult(result) },
    h(
      "p.eyebrow",
      h("span", [result.actor, roll.title, roll.note].filter(Boolean).join(" · ")),
      h("span.badge", SOURCES[result.source]),
      roll.status === "choosing" && h("span.badge.brass", "Choosing"),
    ),
    h("h1", result.headline),
    result.meaning && h("p.answer", `${capital(result.meaning)}.`),
    h(
      "ul.dice",
      dice.slice(0, MOST_DICE).map((die) => h("li", dieFace(die), dieName(die))),
      more > 0 && h("li", `and ${more} more`),
    ),
    result.answers?.map(({ question, answer }) => h("p.answer", question, " ", h("b", answer))),
  );
}

const query = new URLSearchParams(location.search);
query.set("overlay", "true");
follow(query, {
  onView({ roll, swatches = [] }) {
    useSwatches(swatches);
    render(document.querySelector("#overlay"), roll && card(roll));
  },
});
