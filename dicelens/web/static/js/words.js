// Putting the table's data into words and tones. No rule is applied here.

import { faceText, shapeName } from "./shapes.js";

const TONES = {
  good: ["exact", "success", "full", "good", "critical", "cleared"],
  mixed: ["tiltable", "partial", "mixed", "cleared-at-a-cost"],
  bad: ["out-of-reach", "failure", "bad", "worsened"],
};

export const SOURCES = { camera: "Seen", photo: "Seen", corrected: "Corrected", typed: "Typed" };

export function toneOf(outcome) {
  return Object.keys(TONES).find((tone) => TONES[tone].includes(outcome)) ?? "plain";
}

/** A spell that has been cast is good news, however far off the dice were. */
export function toneOfResult(result) {
  if (result?.cast !== undefined) return result.cast ? "good" : "plain";
  return toneOf(result?.outcome);
}

export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `all_or_nothing` as "All or nothing". A number keeps its sign. */
export const label = (name) => capital(name.replace(/(\D)[_-]/g, "$1 "));

export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** `red 4`, `red d8 7`, or `not read`. Where it is `drawn` too, a numeral is not said twice. */
export function dieName(die, { drawn = false } = {}) {
  if (die.value === null) return "not read";
  const shape = (die.sides !== 6 || die.marks === "numerals") && shapeName(die.sides);
  return [die.colour ?? die.role, shape, !(drawn && shape) && faceText(die)].filter(Boolean).join(" ");
}

/** Rounded, but never to a certainty or an impossibility. */
export function percent({ percent: value, fraction }) {
  if (fraction === "0" || fraction === "1") return `${value}%`;
  return value < 0.1 ? "<0.1%" : value > 99.9 ? ">99.9%" : `${value.toFixed(1)}%`;
}

/** Whether a roll is yet to reach the log. */
export const isOpen = (roll) => ["asking", "choosing", "stuck"].includes(roll?.status);

export const countedDice = (roll) => roll.dice.filter((die) => die.state === "counted");
