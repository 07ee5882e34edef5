// The shapes of dice: their names, their faces and their outlines.

const TENS = 100;
// In a box of 48. `facets` are the edges in view, and `baseline` is where the numeral stands.
const D10 = { outline: "M24 1 47 33 24 47 1 33z", facets: "M24 1 9 34l15 7 15-7z", baseline: 33 };
const OUTLINES = new Map([
  [4, { outline: "M24 3 47 44H1z", baseline: 38 }],
  [6, { outline: "M12 1h24q11 0 11 11v24q0 11-11 11H12Q1 47 1 36V12Q1 1 12 1z" }],
  [8, { outline: "M24 1 44 24 24 47 4 24z" }],
  [10, D10],
  [12, { outline: "M24 2 47 19l-9 27H10L1 19z", baseline: 33 }],
  [20, { outline: "M24 1 45 12.5v23L24 47 3 35.5v-23z", facets: "M24 1 3 35.5h42z", baseline: 31 }],
  [TENS, D10],
]);
const ROUND = { outline: "M24 1a23 23 0 0 0 0 46 23 23 0 0 0 0-46z" };

export const USUAL_SHAPES = [...OUTLINES.keys()];

export const outlineOf = (sides) => ({ baseline: 30.5, ...(OUTLINES.get(sides) ?? ROUND) });

export const shapeName = (sides) => (sides === TENS ? "d%" : `d${sides}`);

export const facesOf = (sides) =>
  Array.from({ length: sides === TENS ? 10 : sides }, (_, at) => (sides === TENS ? 10 * at : at + 1));

/** The value as the die shows it: a tens die's 0 is 00. */
export const faceText = ({ value, sides }) =>
  String(value ?? "?").padStart(sides === TENS && value === 0 ? 2 : 1, "0");

/** A die as the table takes it typed, such as `red d8=7`. Whatever is null is left out. */
export function typedDie(colour, sides, value) {
  const name = [colour, sides && shapeName(sides)].filter(Boolean).join(" ");
  return name ? `${name}=${value}` : `${value}`;
}
