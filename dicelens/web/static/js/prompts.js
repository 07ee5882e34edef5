// What the roll asks of the player next: an answer, a choice, or nothing more.

import { act } from "./api.js";
import { button, group, warning } from "./controls.js";
import { swatch } from "./die.js";
import { h } from "./dom.js";
import { openEdit } from "./edits.js";
import { icon } from "./icons.js";
import { bringIntoView, question } from "./questions.js";
import { rethrowButton } from "./rethrow.js";
import { called, chosenGame } from "./store.js";
import { capital, isOpen } from "./words.js";

export function choose(roll, option) {
  return act("choose", { stamp: roll.stamp, option: option.key });
}

export function prompt(view, roll) {
  const { result, status } = roll;
  return h(
    ".prompt",
    { tabindex: -1, role: "group", "aria-label": "What next" },
    status === "stuck" && warning(roll.problem),
    status === "asking" && question(view, roll),
    status === "choosing" && choices(roll),
    result.answers && answers(result.answers),
  );
}

export function afterword(view, roll) {
  return h(".afterword", working(roll.result), h(".actions", followUps(view, roll)));
}

function choices(roll) {
  const choice = (option, at) => {
    // A label is "what (its recipe) for its cost" or "what: its meaning".
    const priced = option.cost === null ? option.label : option.label.replace(/,? for [^()]*$/, "");
    const [, what, detail] = priced.match(/^(.*?)(?: \((.*)\))?$/s);
    const [title, meaning] = detail ? [what, detail] : (what.match(/^(.*?"): (.*)$/s)?.slice(1) ?? [what]);
    const cost = option.cost ? [h("b", option.cost), "Magic"] : "Free";
    return h(
      "button.choice",
      {
        type: "button",
        key: `${roll.stamp} ${option.key}`,
        class: option.key === roll.default && "usual",
        "aria-label": option.label,
        "aria-keyshortcuts": at < 9 ? at + 1 : null,
        onclick: () => choose(roll, option),
        created: at === 0 ? bringIntoView : null,
      },
      at < 9 && h("kbd", at + 1),
      h("span.what", h("b", title), meaning && h("small", meaning)),
      option.cost !== null && h("span.cost", { class: !option.cost && "free" }, cost),
    );
  };
  return group("choices", "Choices", roll.result.options.map(choice));
}

function answers(oracle) {
  const row = ({ colour, value, question: asked, answer }) => {
    const die = `${capital(called(colour))} ${value}`;
    return h("div", h("dt", swatch(called(colour)), `${die} · ${asked}`), h("dd", answer));
  };
  return h("dl.oracle", oracle.map(row));
}

function working({ steps }) {
  if (!steps?.length) return null;
  return h(
    "details.working",
    h("summary", "The working"),
    h(
      "ol",
      steps.map((s) => h("li", s)),
    ),
  );
}

function followUps(view, roll) {
  const { stamp, status, result } = roll;
  const open = isOpen(roll);
  const game = chosenGame(view).title;
  const anew = `${game}${view.intent.actor ? `, for ${view.intent.actor}` : ""}`;
  const shared = status === "kept" && result.set_aside?.length > 0;
  let again = null;
  if (roll.other_terms && (open || status === "undone")) again = `Score as now set up: ${anew}`;
  else if (roll.other_terms && shared) again = `Also score this throw: ${anew}`;
  else if (roll.unstored) again = "Try to store it again";
  else if (status === "stuck" || status === "undone") again = "Score these dice again";
  const taken = status === "kept" && result.chosen.at(-1)?.key;
  const surged = taken === "surge" && !roll.secret;
  const discarding = roll.replaces ? "Keep the roll as it was" : "Discard this roll";
  const keepSurge = () => {
    const recipe = Object.entries(result.results)
      .map((pair) => pair.join("="))
      .join(",");
    openEdit("save-spell", { filled: { recipe } });
  };
  return [
    stamp && again && button("small primary", { onclick: () => act("rescore", { stamp }) }, again),
    !open && view.intent.due && h("span.badge.brass", view.intent.due),
    surged && button("small", { onclick: keepSurge }, icon("spell"), "Save as a spell"),
    rethrowButton(roll),
    open && button("small quiet", { onclick: () => act("discard", { stamp }) }, discarding),
  ];
}
