// The ways to bring dice to the table besides its camera: a photo, a sample, typing or tapping.

import { act, pictureAddress, sendPhoto, sendSample } from "./api.js";
import { button, hint, iconButton, submit, textInput } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";
import { swatch } from "./die.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { faceButtons, shapeChips, shapesOf } from "./picker.js";
import { facesOf, shapeName, typedDie } from "./shapes.js";
import { called, change, store, ui } from "./store.js";
import { repeating } from "./taps.js";
import { colourChips } from "./tray.js";

export function sourceBar(view) {
  const typing = !view.calibration;
  return h(
    ".sources",
    // A phone on plain HTTP may not stream its camera, but it will take a photo for a file input.
    photoButton("primary touch-only", "camera", "Photograph", { capture: "environment" }),
    photoButton("", "upload", "Upload"),
    Object.keys(view.samples).length > 0 &&
      button("", { onclick: openSamples }, icon("picture"), h("span", "Samples")),
    typing && button("", { onclick: openPad }, icon("keypad"), h("span", "Tap in")),
    typing &&
      h("form.typing.wide-only", { onsubmit: submit(rollTyped) }, typedInput(view), rollButton()),
  );
}

export function sampleButtons(view, names = Object.keys(view.samples)) {
  const sample = (name) =>
    h(
      "button.sample",
      { type: "button", onclick: () => sendSample(name) },
      h("img", { src: pictureAddress(name), alt: "", loading: "lazy" }),
      h("span", view.samples[name]),
    );
  return h(".samples", names.filter((name) => name in view.samples).map(sample));
}

/** A photo may also be dropped on the page, or pasted. */
export function acceptDroppedPhotos() {
  const take = (event, files) => {
    if (!files?.length) return;
    event.preventDefault();
    if (files.length > 1) change({ error: "A roll is one photo. Send them one at a time." });
    else sendPhoto(files[0]);
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => take(event, event.dataTransfer.files));
  addEventListener("paste", (event) => take(event, event.clipboardData.files));
}

function photoButton(kind, picture, words, props = {}) {
  const onchange = async ({ target }) => {
    if (target.files.length) await sendPhoto(target.files[0]);
    target.value = ""; // or choosing the same file again would go unnoticed
  };
  const input = { type: "file", accept: "image/*", onchange, ...props };
  // Safari may turn a photo into HEIC if that is named.
  if (store.view.reads_heic && !props.capture) input.accept += ",.heic,.heif";
  return h(
    "label.button",
    { class: kind },
    icon(picture),
    h("span", words),
    h("input.unseen", input),
  );
}

function openSamples() {
  const content = (view) => [
    hint("Renders made by dicelens. Each is read like a photo, in the game that it shows."),
    sampleButtons(view),
  ];
  openDialog("Samples", content, "wide");
}

function typedInput({ setup }) {
  let example = setup.by_colour
    ? setup.needs.map(({ role }, at) => `${called(role)} ${(at % 6) + 1}`)
    : [6, 3, 2, 5, 1, 4].slice(0, setup.count || 3);
  const shapes = shapesOf(setup);
  if (setup.by_pool) {
    const some = (need) => facesOf(need.sides).slice(-Math.min(need.count || 2, 2));
    example = thrownPools(setup).flatMap((need) => some(need).map((face) => inPool(setup, need, face)));
  } else if (shapes.some((sides) => sides !== 6)) {
    example = shapes.map((sides) => typedDie(null, sides, facesOf(sides).at(-2)));
  }
  return textInput("Type dice", ui.typed, () => {}, {
    placeholder: `Type dice: ${example.join(", ")}`,
    autocapitalize: "none",
    spellcheck: "false",
    oninput: (event) => change({ typed: event.target.value }),
  });
}

const thrownPools = ({ needs }) => needs.filter(({ count, open }) => count || open);

/** A die of one of a game's pools, typed with no more than it takes to get there. */
function inPool({ needs }, { role, sides, colours: [colour] }, face) {
  const isPlain = needs.every((need) => need.sides === 6);
  const name = colour ?? (needs.length > 1 && isPlain ? role : null);
  return typedDie(name, isPlain ? null : sides, face);
}

const rollButton = () => button("primary", { type: "submit", disabled: !ui.typed.trim() }, "Roll");

async function rollTyped() {
  const dice = ui.typed;
  if (!(await act("type-dice", { dice }))) return;
  if (ui.dialog) closeDialog();
  change({ typed: ui.typed === dice ? "" : ui.typed });
  document.querySelector(".prompt:has(.choices)")?.focus();
}

function openPad() {
  ui.colourToAdd = ui.shapeToAdd = null;
  const entries = () =>
    ui.typed
      .split(",")
      .map((entry) => entry.trim())
      .filter(Boolean);
  const write = (all) => change({ typed: all.join(", ") });
  const byColour = (need) => {
    const role = called(need.role);
    const own = (entry) => entry.startsWith(`${role} `);
    const value = Number(entries().find(own)?.slice(role.length));
    const put = (face) => write([...entries().filter((entry) => !own(entry)), `${role} ${face}`]);
    return h(
      ".pad-row",
      h("span", swatch(role), role),
      repeating(faceButtons(role, { colour: role, value }, put)),
    );
  };
  const byPool = (setup) =>
    thrownPools(setup).map((need) => {
      const { role, sides, colours: [colour] } = need;
      const add = (face) => write([...entries(), inPool(setup, need, face)]);
      const faces = repeating(faceButtons(role, { colour, sides }, add));
      return h(".pad-row", h("span", colour && swatch(colour), role), faces);
    });
  const anyDice = (view) => {
    const colour = ui.colourToAdd;
    const wanted = shapesOf(view.setup);
    const shapes = ui.shapeToAdd ? [ui.shapeToAdd] : wanted.length ? wanted : [6];
    const pick = (name) => change({ colourToAdd: name === colour ? null : name });
    const reshape = (sides) => change({ shapeToAdd: sides === ui.shapeToAdd ? null : sides });
    const row = (sides) => {
      const plain = sides === 6 && wanted.every((each) => each === 6);
      const [need, ...more] = view.setup.needs?.filter((each) => each.sides === sides) ?? [];
      const alone = !plain && need?.count === 1 && !more.length; // so a second tap mends the first
      const own = (entry) => alone && entry.includes(`${shapeName(sides)}=`);
      const value = Number(entries().find(own)?.split("=")[1]);
      const put = (face) =>
        write([...entries().filter((e) => !own(e)), typedDie(colour, plain ? null : sides, face)]);
      const says = plain ? "Add a die" : shapeName(sides);
      const faces = repeating(faceButtons(says, { colour, sides, value }, put));
      return h(".pad-row", shapes.length > 1 && h("span", says), faces);
    };
    return [
      shapeChips("Shape", shapes.length > 1 ? null : shapes[0], reshape),
      shapes.map(row),
      h("details.more", h("summary", "With a colour"), colourChips(view, "Colour", colour, pick)),
    ];
  };
  openDialog("Tap in dice", (view) =>
    h(
      "form.fields.pad",
      { onsubmit: submit(rollTyped) },
      hint(view.setup.pick_up ?? view.setup.problem),
      view.setup.by_colour && view.setup.needs.map(byColour),
      view.setup.by_pool && byPool(view.setup),
      !view.setup.by_colour && !view.setup.by_pool && anyDice(view),
      h(
        ".typing.pinned",
        typedInput(view),
        repeating(iconButton("undo", "Take back the last die", () => write(entries().slice(0, -1)))),
        rollButton(),
      ),
    ),
  );
}
