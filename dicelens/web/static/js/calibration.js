// Teaching a dice set: throw it, mend the proposed groups, and accept them.

import { act } from "./api.js";
import { button, chip, group, textInput, warning } from "./controls.js";
import { swatch } from "./die.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { closeUp, viewport } from "./picture.js";
import { sampleButtons } from "./sources.js";
import { change, ui } from "./store.js";
import { editorPanel } from "./tray.js";
import { counted } from "./words.js";

const teach = (step, details = {}) => act("teach", { step, ...details });
const pick = (number) => change({ selected: ui.selected === number ? null : number });

export function calibrationHeadline({ groups, lessons }) {
  if (groups.length) return "Name the groups";
  return lessons ? "Throw again for more examples" : "Throw the whole set";
}

export function calibrationStage(view) {
  const { calibration } = view;
  const { groups, dice, picture, lessons } = calibration;
  const shown = {
    picture,
    dice,
    caption: (die) => (die.state === "dropped" ? "skipped" : die.colour),
    stress: () => null,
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
    !groups.length && learnt(view),
    h(".board", viewport(view, shown)),
    ui.selected !== null && mover(calibration, ui.selected),
    groups.length > 0 && h("ul.groups", groups.map((each) => groupCard(calibration, each))),
    h(
      ".actions.teaching.pinned",
      calibration.skipped.length > 0 &&
        group("chips", "Skipped", "Skipped:", calibration.skipped.map(dieChip)),
      lessons > 0 &&
        button("quiet", { onclick: () => undo(calibration) }, icon("undo"), "Undo the last lesson"),
      button(
        lessons && !groups.length ? "primary" : "",
        { onclick: finish },
        lessons && !groups.length ? "Done" : "Cancel",
      ),
      groups.length > 0 &&
        button("primary", { onclick: () => teach("accept") }, icon("check"), "Learn these"),
    ),
    h(
      "datalist",
      { id: "targets" },
      [...Object.values(view.elements), ...Object.keys(view.state.characters)].map((value) =>
        h("option", { value }),
      ),
    ),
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
  return [group("chips", "Learnt so far", inUse.colours.map(known)), inUse.warnings.map(warning)];
}

function undo({ set, lessons }) {
  const last = lessons === 1;
  if (last && !confirm(`That is all that "${set}" knows. Remove the set?`)) return;
  teach("undo", { sure: last });
}

const finish = () => act("calibrate", { name: null });

const dieChip = (number) => chip(ui.selected === number, () => pick(number), `die ${number}`);

function groupCard({ picture, dice }, { name, numbers, bound_to: target }) {
  const rename = (to) => teach("rename", { group: name, to });
  const bind = (to) => teach("bind", { group: name, to });
  return h(
    "li.group-card",
    { key: numbers[0] },
    closeUp(picture, dice[numbers[0] - 1]),
    textInput(`Name of group ${name}`, name, rename, { maxlength: 60, autocapitalize: "none" }),
    group(
      "chips",
      `Dice in ${name}`,
      numbers.map(dieChip),
      numbers.length > 1 &&
        button("small quiet", { onclick: () => teach("split", { group: name }) }, "Split"),
    ),
    textInput(`Bind ${name} to`, target ?? "", bind, {
      placeholder: "Element or pool",
      list: "targets",
    }),
  );
}

function mover({ groups }, number) {
  const move = async (to) => (await teach("move", { number, to })) && change({ selected: null });
  const option = ({ name, numbers, swatch: body }) =>
    chip(numbers.includes(number), () => move(name), swatch(name, body), name);
  return editorPanel(
    group("chips", `Group of die ${number}`, `Die ${number} is`, groups.map(option)),
    textInput("A new group's name", "", (to) => to && move(to), { placeholder: "A new group" }),
    button("small danger", { onclick: () => move("") }, "Skip this die"),
  );
}
