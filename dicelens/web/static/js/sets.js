// The dice sets: which one names the colours, how well it tells them apart, and teaching one.

import { act } from "./api.js";
import { button, hint, iconButton, section, select, submit, warning } from "./controls.js";
import { dieFace } from "./die.js";
import { h } from "./dom.js";
import { logoName } from "./logos.js";
import { mendColour, undoLessonButton } from "./mending.js";
import { change } from "./store.js";
import { counted } from "./words.js";

export function setsSection({ sets, calibration }) {
  const { names = [], in_use: inUse, problem } = sets;
  const options = [["none", "Default colour names"], ...names.map((name) => [name, name])];
  const name = inUse?.set ?? "none";
  const isDefault = name === (sets.default ?? "none");
  const makeDefault = () => act("use-set", { name, default: true });
  return section(
    "Dice set",
    !isDefault && button("small quiet", { onclick: makeDefault }, "Make it the default"),
    warning(problem),
    select("Dice set", name, options, (chosen) => act("use-set", { name: chosen })),
    inUse
      ? [
          h(
            "ul.swatches",
            inUse.colours.map((colour) => swatchCard(colour, inUse.pairs)),
          ),
          inUse.warnings.map(warning),
          inUse.faces.length > 0 && hint(`It knows ${inUse.faces.map(logoName).join(", ")}.`),
          !calibration && [
            button("", { onclick: () => calibrate(name) }, "Teach it more"),
            undoLessonButton(inUse),
          ],
        ]
      : hint("Teach it your own dice, and it will tell apart marbled ones and near twins, and read logos."),
    !calibration && newSet(inUse ? "" : "primary"),
  );
}

function newSet(kind) {
  return h(
    "form.typing",
    { onsubmit: submit((form) => calibrate(form.elements.set.value)) },
    h("input", {
      type: "text",
      name: "set",
      required: true,
      autocomplete: "off",
      "aria-label": "A new set's name",
      placeholder: "A new set's name",
    }),
    button(kind, { type: "submit" }, "Calibrate"),
  );
}

async function calibrate(name) {
  if (await act("calibrate", { name })) {
    if (matchMedia("(max-width: 1079px)").matches) change({ pane: "play" });
  }
}

function swatchCard({ name, examples, body, pips, bound_to: target }, pairs) {
  const closest = pairs.find(({ names }) => names.includes(name));
  const twin = closest?.names.find((other) => other !== name);
  const apart = closest && Math.min(Math.floor(100 * closest.apart), 99);
  return h(
    "li",
    { class: closest?.too_close && "too-close" },
    dieFace({ value: 5 }, { body, pips }),
    h(
      "span",
      h("b", name, target && ` is ${target}`),
      h("small", counted(examples, "example"), twin && ` · ${apart}% apart from ${twin}`),
    ),
    iconButton("edit", `Mend ${name}`, () => mendColour(name)),
  );
}
