// Puts each die's label where it hides no die and no other label. One that fits nowhere is cut down
// to its short form. If even that would hide a die, it shows only when its own is pointed at.

const FACE = 0.46; // of an outline's width: how far the die inside it reaches from the centre
// From the outline, in order of preference: below, above, the sides, then the corners.
const SIDES = [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]];
const SLIDES = [0, 0.35, -0.35]; // along a side, in label widths
const GRAZE = 1.5; // pixels
const MISLEADING = 3; // to lie nearer to another die is as bad as to hide so many pixels

const laidOutFor = new WeakMap();
const resizing = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    if (target.isConnected) placeLabels(target);
    else resizing.unobserve(target);
  }
});

/** Lays out the `.caption` of each `.mark` in `frame`, now and whenever the frame is resized. */
export function keepLabelsClear(frame) {
  if (!laidOutFor.has(frame)) {
    resizing.observe(frame);
    document.fonts.ready.then(() => placeLabels(frame));
  }
  placeLabels(frame);
}

function placeLabels(frame) {
  const marks = [...frame.querySelectorAll(".mark")];
  const shown = marks.map((mark) => mark.className + mark.style.cssText + mark.textContent);
  const state = [frame.clientWidth, document.fonts.status, ...shown].join();
  if (laidOutFor.get(frame) === state) return;
  laidOutFor.set(frame, state);

  const dice = marks.map(measure);
  const [whole, short] = [false, true].map((cut) => sizes(dice, cut));
  const room = { width: frame.clientWidth, height: frame.clientHeight };
  const taken = [];
  const placed = (die, size) => {
    const places = placesBeside(die, size, room);
    const near = ({ x, y }) => Math.hypot(x - die.x, y - die.y) < 4 * (die.width + size.width);
    const [others, labels] = [dice.filter(near), taken.filter(near)];
    const scored = places.map((place) => {
      const hides = hidden(place, others, labels);
      const misleads = others.some((other) => gap(place, other) < gap(place, die));
      return { ...place, hides, cost: hides + MISLEADING * misleads };
    });
    return scored.reduce((best, place) => (place.cost < best.cost ? place : best));
  };
  // A die that is asked about chooses first, and then the most hemmed in.
  const urgency = (die) => 100 * die.asked + dice.filter((other) => touch(die, other)).length;
  const order = dice.map((die, at) => [urgency(die), at]).sort(([a], [b]) => b - a);
  for (const [, at] of order) {
    const die = dice[at];
    const full = frame.matches(".crowded") && !die.asked ? null : placed(die, whole[at]);
    const cut = full?.hides !== 0;
    const place = cut ? placed(die, short[at]) : full;
    const covers = dice.some((other) => gap(place, other) < -GRAZE);
    if (!covers) taken.push(place);
    die.label.toggleAttribute("data-tucked", covers);
    die.label.toggleAttribute("data-short", cut);
    die.label.style.setProperty("--across", `${place.x - die.x}px`);
    die.label.style.setProperty("--down", `${place.y - die.y}px`);
  }
}

function measure(mark) {
  const { offsetLeft, offsetTop, offsetWidth: width } = mark;
  const [label, asked] = [mark.querySelector(".caption"), mark.matches(".asked, .doubted")];
  return { x: offsetLeft + width / 2, y: offsetTop + width / 2, width, label, asked };
}

function sizes(dice, cut) {
  for (const { label } of dice) label.toggleAttribute("data-short", cut);
  return dice.map(({ label }) => ({ width: label.offsetWidth, height: label.offsetHeight }));
}

/** Boxes, by their centres, that touch the die's outline and lie inside the frame. */
function placesBeside(die, { width, height }, room) {
  const within = (at, side, most) => Math.min(Math.max(at, side / 2), most - side / 2);
  return SLIDES.flatMap((slide) =>
    SIDES.map(([across, down]) => {
      const reach = (across && down ? 0.36 : 0.5) * die.width;
      const x = die.x + across * (reach + width / 2) + (across ? 0 : slide * width);
      const y = die.y + down * (reach + height / 2) + (down ? 0 : slide * height);
      return { x: within(x, width, room.width), y: within(y, height, room.height), width, height };
    }),
  );
}

/** How deeply a box cuts into dice and labels, in pixels all told. */
function hidden(box, dice, labels) {
  const intoLabel = (label) => {
    const [across, down] = past(box, label);
    return Math.min(label.width / 2 - across, label.height / 2 - down);
  };
  const depths = [...dice.map((die) => -gap(box, die)), ...labels.map(intoLabel)];
  return depths.reduce((sum, depth) => sum + Math.max(depth, 0), 0);
}

/** From a box to a die's face. It is negative where they overlap. */
function gap(box, die) {
  return Math.hypot(...past(box, die).map((side) => Math.max(side, 0))) - FACE * die.width;
}

/** How far a point lies beyond a box's sides, across and down. */
function past(box, { x, y }) {
  return [Math.abs(x - box.x) - box.width / 2, Math.abs(y - box.y) - box.height / 2];
}

function touch(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y) < one.width + other.width;
}
