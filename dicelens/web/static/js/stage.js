// The middle of the page: the outcome, the picture, the dice, and what to do next.

import { act } from "./api.js";
import { calibrationStage } from "./calibration.js";
import { useCameraButton } from "./camera.js";
import { button, hint, prose } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { isForegone } from "./odds.js";
import { viewport } from "./picture.js";
import { myThrow, otherSeats, unclaimedThrow, whoseRoll } from "./players.js";
import { afterword, prompt } from "./prompts.js";
import { misnaming } from "./questions.js";
import { sampleButtons, sourceBar } from "./sources.js";
import { change, chosenGame, ui } from "./store.js";
import { editor, select, stressOf, tray } from "./tray.js";
import { liveShape } from "./video.js";
import { capital, dieName, isOpen, label, percent, SOURCES, toneOfResult } from "./words.js";

const HELD = {
  "no-dice": "No dice found",
  "too-few": "More dice, please",
  missing: "A die is missing",
  "too-many": "Too many dice",
  doubled: "One die too many",
  repeat: "The same photo again",
};
const TAKING_UP = { "put-aside": "Go back to it", unclear: "Count them" };
const MOST_ODDS = 4;

export function stage(view) {
  return h(
    "main.stage",
    { class: view.secret && "secret" },
    h(
      ".scroller",
      otherSeats(view),
      notices(view),
      view.calibration ? calibrationStage(view) : playing(view),
    ),
    myThrow(view),
    sourceBar(view),
  );
}

/** What a roll's heading says, which is also what a screen reader hears first. */
export function headlineOf({ status, result, rethrowing }) {
  if (status === "stuck") return "This roll cannot be scored";
  if (rethrowing) return "Throw them again";
  if (misnaming(result)) return "Check a colour, please";
  if (result.questions?.[0]?.kind === "no-dice" && result.questions[0].dice.length) {
    return "Not read: type it";
  }
  return result.headline ?? HELD[result.questions[0].kind] ?? "A second look, please";
}

function playing(view) {
  const { roll } = view;
  const shown = {
    picture: roll?.picture,
    dice: roll?.dice ?? [],
    frozen: roll?.status === "choosing",
    caption: (die) => `${dieName(die)}${die.doubted && stressOf(roll, die) ? "?" : ""}`,
    stress: (die) => stressOf(roll, die),
    onDie: (die) => select(roll, die.number),
    onEmpty: () => (ui.selected === null ? select(roll, "new") : change({ selected: null })),
    otherwise: !roll && welcome(view),
  };
  return [
    !isOpen(roll) && nextRoll(view),
    roll ? verdict(roll) : invitation(view),
    h(".board", viewport(view, shown), roll && tray(roll)),
    roll && [editor(view, roll), prompt(view, roll), afterword(view, roll)],
  ];
}

function nextRoll(view) {
  const { intent, setup } = view;
  const { terms, title } = chosenGame(view);
  const game = intent.terms[terms.find(({ preset }) => preset)?.name] ?? title;
  const isShort = setup.odds?.bars.length <= MOST_ODDS && !isForegone(setup.odds.bars);
  const bars = isShort ? setup.odds.bars : null;
  const odds = bars?.map((chance) => `${label(chance.label)} ${percent(chance)}`);
  return h(
    "button.next-roll.narrow-only",
    { type: "button", onclick: () => change({ pane: "setup" }) },
    h(
      "span",
      h("b", [intent.actor, game].filter(Boolean).join(" · ")),
      h("small", setup.pick_up ?? setup.problem, " ", setup.to_type, " ", setup.unbound),
      h("small", odds?.join(" · ")),
    ),
    icon("setup"),
  );
}

function verdict(roll) {
  const { result, status } = roll;
  const headline = headlineOf(roll);
  const created = (heading) => heading.closest(".scroller").scrollTo(0, 0);
  const held = status === "asking" || status === "stuck";
  return h(
    "header.verdict",
    { class: [held ? "held" : toneOfResult(result), status] },
    h(
      "p.eyebrow",
      h("span", [result.actor, roll.title, roll.note].filter(Boolean).join(" · ")),
      !held && h("span.badge", SOURCES[result.source]),
      roll.secret && h("span.badge.secret", "Secret"),
      roll.replaces && h("span.badge", "In place of the logged roll"),
      status === "choosing" && h("span.badge.brass", "Your choice"),
      status === "undone" && h("span.badge.bad", "Undone"),
    ),
    h(
      "h1",
      { key: `${roll.entry} ${headline}`, style: { "--letters": headline.length }, created },
      headline,
    ),
    result.text && h("p", result.text),
    result.meaning && h("p", `${capital(result.meaning)}.`),
    status === "kept" && result.changes.length > 0 && h("p.changes", result.changes.join(" · ")),
  );
}

function invitation({ setup, camera }) {
  const how = camera?.state === "live" && ui.connected ? "Throw when you are ready" : "Ready for the first roll";
  return h("header.verdict.plain", h("p.eyebrow", how), h("h1", setup.pick_up ?? "Set up a roll"));
}

function welcome(view) {
  return h(
    ".welcome",
    h("p", "Photograph your dice or type them, or try a sample."),
    ui.connected && sampleButtons(view, Object.keys(view.samples).slice(0, 3)),
    view.camera && !liveShape() && hint(prose(view.camera.message)),
    useCameraButton(),
  );
}

function notices(view) {
  const { camera, trouble, discord, secret, roll, calibration, offers } = view;
  const notice = (kind, text, ...more) =>
    h(".notice", { class: kind, key: text }, h("p", prose(text)), more);
  const resume = (words) =>
    button("small", { onclick: () => act("set-camera", { paused: false }) }, words);
  const keeper = view.referee ? "the referee's seat" : "this browser";
  const live = camera?.state === "live";
  const wasLive = camera && liveShape();
  const holdsThrows = roll?.ignores_throws && roll.picture?.from !== "camera";
  const offered = ({ why, text, stamp }) => {
    const answer = (kind, take, words) =>
      button(kind, { onclick: () => act("answer-offer", { stamp, take }) }, words);
    const taking = answer("small", true, TAKING_UP[why]);
    return notice("", text, taking, answer("small quiet", false, "Dismiss"));
  };
  return h(
    ".notices",
    { role: "status" },
    secret && notice("secret", `Rolling in secret: only ${keeper} sees these rolls.`),
    trouble && notice("bad", trouble),
    offers.map(offered),
    discord?.problem && notice("bad", discord.problem),
    !live && wasLive && notice("", camera.message),
    whoseRoll(view),
    unclaimedThrow(view),
    live &&
      holdsThrows &&
      (camera.own || camera.mine) &&
      !calibration &&
      notice("", "Throws are ignored until this roll is finished or discarded."),
    live &&
      camera.paused &&
      notice("", "The camera is paused: throws do not count.", resume("Resume")),
  );
}
