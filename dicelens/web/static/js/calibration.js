// Teaching a dice set: throw it, mend the proposed groups, and accept them.

import { act } from "./api.js";
import { button, chip, group, textInput, warning } from "./controls.js";
import { swatch } from "./die.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { faceOf, logoDice, logoEditor, logoName, mayBearLogo } from "./logos.js";
import { targets, undoLesson } from "./mending.js";
import { closeUp, viewport } from "./picture.js";
import { sampleButtons } from "./sources.js";
import { change, ui } from "./store.js";
import { editorPanel } from "./tray.js";
import { counted } from "./words.js";

const teach = (step, details = {}) => act("teach", { step, ...details });
const pick = (number) => change({ selected: ui.selected === number ? null : number });

const MOMENT_MS = 1000;
let typing = Promise.resolve(-Infinity); // when what was last typed was refused

const typed = (step, details) => (typing = teach(step, details).then((done) => (done ? -Infinity : Date.now())));

/** The tap also sends any name that is being typed, and must not go on without it. */
async function accept() {
  document.activeElement.blur(); // on iOS a tapped button leaves the text unreported
  if (Date.now() - (await typing) > MOMENT_MS) teach("accept");
}

export function calibrationHeadline({ groups, dice, lessons }) {
  if (dice.length) return groups.length ? "Name the groups" : "Say what the dice show";
  return lessons ? "Throw again for more examples" : "Throw the whole set";
}

export function calibrationStage(view) {
  const { calibration } = view;
  const { groups, dice, picture, lessons } = calibration;
  const thrown = dice.length > 0;
  const picked = dice[ui.selected - 1];
  const undo = (sure) => teach("undo", { sure });
  const shown = {
    picture,
    dice,
    caption: (die) => {
      const name = die.state === "dropped" ? "skipped" : die.colour;
      return faceOf(calibration, die) ? `${name}, logo ${die.value}` : name;
    },
    short: (die) => die.number,
    stress: (die) => mayBearLogo(die) && "doubted",
    onDie: (die) => pick(die.number),
    otherwise: instructions(view),
  };
  return [
    h(
      "header.verdict.plain",
      h(
        "p.eyebrow",
        h("span", `Teaching ${calibration.set}`),
        lessons > 0 && h("span.badge.good", `${counted(lessons, "lesson")} learnt`),
      ),
      h("h1", calibrationHeadline(calibration)),
    ),
    !thrown && learnt(view),
    h(".board", viewport(view, shown)),
    picked && mover(calibration, picked),
    logoDice(calibration, pick),
    groups.length > 0 && h("ul.groups", groups.map((each) => groupCard(calibration, each))),
    calibration.skipped.length > 0 &&
      group("chips", "Skipped", "Skipped:", calibration.skipped.map((n) => dieTile(calibration, n))),
    h(
      ".actions.teaching.pinned",
      lessons > 0 &&
        !thrown &&
        button(
          "quiet",
          { onclick: () => undoLesson(calibration.set, lessons, undo) },
          icon("undo"),
          "Undo the last lesson",
        ),
      lessons && !thrown
        ? button("primary", { key: "done", onclick: finish }, "Done")
        : button("", { key: "cancel", onclick: finish }, "Cancel"),
      thrown && button("primary", { onclick: accept }, icon("check"), "Learn these"),
    ),
    targets(view),
  ];
}

function instructions(view) {
  return h(
    ".welcome",
    h("p", "Show one die of each kind, or more, lying apart in the light that you play in."),
    // Only for an empty set, or a render's colours could be taught to real dice.
    !view.calibration.lessons && sampleButtons(view, ["set-to-teach.jpg"]),
  );
}

/** What the set knows so far, since on a phone the pane that lists it is out of sight. */
function learnt({ sets: { in_use: inUse }, calibration }) {
  if (inUse?.set !== calibration.set) return null;
  const known = ({ name, body }) => h("span.tag", swatch(name, body), name);
  const tags = [inUse.colours.map(known), inUse.faces.map((face) => h("span.tag", logoName(face)))];
  return [group("chips", "Learnt so far", tags), inUse.warnings.map(warning)];
}

const finish = () => act("calibrate", { name: null });

function dieTile({ picture, dice }, number) {
  const named = { "aria-label": `die ${number}`, "aria-pressed": ui.selected === number };
  return h(
    "button.die-tile",
    { type: "button", key: number, ...named, onclick: () => pick(number) },
    closeUp(picture, dice[number - 1]),
    h("b", number),
  );
}

function groupCard(calibration, { name, numbers, bound_to: target }) {
  const rename = (to) => typed("rename", { group: name, to });
  const bind = (to) => typed("bind", { group: name, to });
  const several = numbers.length > 1;
  return h(
    "li.group-card",
    { key: numbers[0], class: several && "several" },
    group(
      "chips",
      `Dice in ${name}`,
      numbers.map((number) => dieTile(calibration, number)),
      several && button("small quiet", { onclick: () => teach("split", { group: name }) }, "Split"),
    ),
    textInput(`Name of group ${name}`, name, rename, { autocapitalize: "none" }),
    textInput(`Bind ${name} to`, target ?? "", bind, {
      placeholder: "Element or pool",
      list: "targets",
      autocapitalize: "none",
    }),
  );
}

function mover(calibration, die) {
  const [{ groups, picture }, { number }] = [calibration, die];
  const move = async (to) => (await teach("move", { number, to })) && change({ selected: null });
  const option = ({ name, numbers, swatch: body }) =>
    chip(numbers.includes(number), () => move(name), swatch(name, body), name);
  return editorPanel(
    h(".logo-row", closeUp(picture, die), logoEditor(calibration, die)),
    group("chips", `Group of die ${number}`, `Die ${number} is`, groups.map(option)),
    textInput("A new group's name", "", (to) => to && move(to), { placeholder: "A new group" }),
    button("small danger", { onclick: () => move("") }, "Skip this die"),
  );
}
