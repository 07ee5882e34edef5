// Drawing a die. Whatever shows a colour also names it in words.

import { h } from "./dom.js";
import { faceText, outlineOf } from "./shapes.js";

const LIGHT = "#fbf8f1";
const DARK = "#1a1a1e";
const UNNAMED = { body: "#e3d9c3", pips: DARK };
const DEFAULT_LOOKS = new Map(
  Object.entries({
    red: ["#d23a3a", LIGHT],
    orange: ["#ee8428", LIGHT],
    yellow: ["#f2cf3c", DARK],
    green: ["#259a58", LIGHT],
    blue: ["#3570dc", LIGHT],
    purple: ["#8650c4", LIGHT],
    pink: ["#f08db5", DARK],
    brown: ["#8a5a34", LIGHT],
    black: ["#17171b", LIGHT],
    grey: ["#858b91", LIGHT],
    white: ["#f7f5ef", DARK],
  }).map(([name, [body, pips]]) => [name, { body, pips }]),
);
// Places on a three-by-three grid, counted along its rows.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const LEAST_CONTRAST = 1.8;
let taught = [];

/** Draws the colours of a taught set as they were measured. */
export function useSwatches(swatches) {
  taught = swatches;
}

function lookOf(colour) {
  return taught.find(({ name }) => name === colour) ?? DEFAULT_LOOKS.get(colour) ?? UNNAMED;
}

/** Relative luminance, with the offset of WCAG's contrast ratio. */
function brightness(hex) {
  const [red, green, blue] = hex.match(/\w\w/g).map((pair) => (parseInt(pair, 16) / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
}

/** Red pips on a blue die are as bright as the die, and vanish when it is drawn small. */
function inkOf({ body, pips }) {
  const contrast = (ink) => Math.exp(Math.abs(Math.log(brightness(ink) / brightness(body))));
  if (contrast(pips) >= LEAST_CONTRAST) return pips;
  return contrast(LIGHT) > contrast(DARK) ? LIGHT : DARK;
}

/** A d6 has pips, unless it is known to bear numerals. */
export function dieFace({ value, colour, role, sides = 6, marks }, look = lookOf(colour ?? role)) {
  const pip = (at) =>
    h("circle", { cx: 13 + 11 * (at % 3), cy: 13 + 11 * Math.floor(at / 3), r: 4.2 });
  const pips = sides === 6 && marks !== "numerals" && PIPS[value - 1];
  const { outline, facets, baseline } = outlineOf(sides);
  const [text, ink] = [faceText({ value, sides }), inkOf(look)];
  const style = { "font-size": `${text.length > 2 ? 14 : text.length > 1 ? 17 : 19}px` };
  return h(
    "svg.face",
    { viewBox: "0 0 48 48", "aria-hidden": true },
    h("path", { d: outline, fill: look.body }),
    facets && h("path.facets", { d: facets, fill: "none", stroke: ink, opacity: 0.25 }),
    h("g", { fill: ink }, pips ? pips.map(pip) : h("text", { x: 24, y: baseline, style }, text)),
  );
}

export function swatch(colour, body = lookOf(colour).body) {
  return h("span.swatch", { style: { background: body } });
}
