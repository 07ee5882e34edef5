// The question that holds a roll, with a close-up of each die that it is about.

import { act } from "./api.js";
import { button, group, hint } from "./controls.js";
import { dieFace } from "./die.js";
import { h } from "./dom.js";
import { pickedShape } from "./picker.js";
import { closeUp } from "./picture.js";
import { called } from "./store.js";
import { about, colours, missedDie, remover, values } from "./tray.js";
import { dieName } from "./words.js";

const OF_VALUE = ["value", "cut-off", "cocked"];
const OF_COUNT = ["too-few", "maybe-missed", "others"];
const OF_SURPLUS = ["doubled", "too-many", "whose"];
const ACCEPTING = {
  "maybe-missed": "They are all there",
  "maybe-not-a-die": "It is a die",
  others: "None belongs to this roll",
  repeat: "Score it again",
  "too-few": "Go on with these",
  "too-many": "Count them all",
};
const MOST_CLOSE_UPS = 24;

/** Where a colour is doubled and another is missing, most likely one die was given the wrong name. */
export function misnaming({ questions = [] }) {
  const doubled = questions.find(({ kind, dice }) => kind === "doubled" && dice.length);
  const missing = questions.find(({ kind }) => kind === "missing");
  return doubled && missing && { doubled, missing };
}

/** One question at a time: answering it often settles the rest. */
export function question(view, roll) {
  const { questions } = roll.result;
  const both = misnaming(roll.result);
  const [asked] = both ? [both.doubled] : questions;
  const named = roll.dice.filter(({ number }) => asked.dice.includes(number));
  const lacking = asked.kind === "missing" ? asked : both?.missing;
  const wanted = lacking && called(lacking.id.slice("missing:".length));
  const more = questions.length - (both ? 2 : 1);
  const alone = named.length === 1 && !wanted && !OF_SURPLUS.includes(asked.kind);
  const text = both ? `${named.length} dice look ${named[0].colour}, and none ${wanted}.` : asked.text;
  return h(
    ".question",
    { key: asked.id, created: bringIntoView },
    h(
      "p",
      alone && closeUp(roll.picture, named[0]),
      h("span", text, more > 0 && h("span.badge", `${more} more`)),
    ),
    !alone && named.length > 0 && lineUp(roll, named, tapFor(roll, asked, wanted)),
    h(".answers", answers(view, roll, asked, named, wanted)),
    roll.advice.length > 0 && hint(roll.advice.join(" ")),
  );
}

/** On a small screen what the roll waits for may begin below the fold. */
export function bringIntoView(node) {
  requestAnimationFrame(() => node.scrollIntoView({ block: "nearest" }));
}

/** What a tap on one of the question's dice does, if anything. */
function tapFor({ stamp }, { kind }, wanted) {
  if (wanted) {
    return {
      title: `Is one of these ${wanted}?`,
      says: (die) => `Die ${die.number} is ${wanted}`,
      onclick: ({ number }) => act("fix-die", { stamp, number, colour: wanted }),
    };
  }
  if (!OF_SURPLUS.includes(kind)) return null;
  return {
    title: "Tap one to remove it",
    says: removing,
    onclick: ({ number }) => act("drop-die", { stamp, number }),
  };
}

const removing = (die) => `Remove die ${die.number} (${dieName(die)})`;

function lineUp(roll, dice, tap) {
  if (dice.length > MOST_CLOSE_UPS) return null;
  const tile = (die) => {
    const content = [closeUp(roll.picture, die) ?? dieFace(die), h("small", `${die.number} · ${dieName(die)}`)];
    if (!tap) return h("span.suspect", content);
    const onclick = () => tap.onclick(die);
    return h("button.suspect", { type: "button", "aria-label": tap.says(die), onclick }, content);
  };
  const title = tap?.title ?? "The dice in question";
  return group("line-up", title, tap && h("span", title), h(".suspects", dice.map(tile)));
}

/** The colour, or else the name, of the pool that a question says is short of dice. */
function shortPool({ setup }, id) {
  const need = setup.by_pool && setup.needs.find(({ role }) => id.startsWith(`too-few:${role}:`));
  return need ? (need.colours[0] ?? need.role) : null;
}

function answers(view, roll, { id, kind, acceptable }, named, wanted) {
  const [{ stamp }, [die]] = [roll, named];
  // Giving a value settles every doubt about it, where accepting would take a tap for each.
  const accept = () =>
    OF_VALUE.includes(kind)
      ? act("fix-die", { stamp, number: die.number, value: die.value })
      : act("accept", { stamp, question: id });
  const unread = die?.state === "unread";
  const reshaped = die && !unread && (pickedShape(about(roll, die)) ?? die.sides) !== die.sides;
  const addable = kind === "missing" || (OF_COUNT.includes(kind) && !unread);
  return [
    unread && h("span", `Die ${die.number} shows`),
    (unread || kind === "sides" || OF_VALUE.includes(kind)) && values(roll, die),
    kind === "colour" && colours(view, roll, die),
    addable && [h("span", "Add one that shows"), missedDie(roll, wanted ?? shortPool(view, id))],
    kind === "maybe-not-a-die" && remover(roll, die, "It is no die"),
    kind === "doubled" && wanted && named.map((each) => remover(roll, each, removing(each))),
    acceptable &&
      !reshaped &&
      button("primary small", { onclick: accept }, ACCEPTING[kind] ?? "It is right"),
  ];
}
