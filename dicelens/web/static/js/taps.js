// A double tap acts once. Its second half would undo the first, or land on whatever the first has
// put in that place: a dialog's backdrop, a sample, the next question's answer.

const DOUBLE_MS = 500;
const SAME_PLACE_PX = 24;
let last = null; // the latest tap that counted
let isSecondHalf = false;

/** Marks a control, such as a stepper, on which each tap counts however quick. */
export const repeating = (control) => ({ ...control, props: { ...control.props, "data-repeats": true } });

const repeater = ({ target }) => target.closest("[data-repeats]");

function followsLast(event) {
  if (!last || event.timeStamp - last.timeStamp >= DOUBLE_MS) return false;
  if (last.repeater && last.repeater === repeater(event)) return false;
  return Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < SAME_PLACE_PX;
}

function ignore(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function ignoreDoubleTaps() {
  // Judged as it comes down, since a label turns one tap into two clicks.
  const onDown = (event) => {
    isSecondHalf = followsLast(event);
    const selectsText = event.target === last?.target && !event.target.closest("button");
    if (isSecondHalf && !selectsText) ignore(event);
  };
  const onClick = (event) => {
    const { timeStamp, clientX, clientY, target, detail } = event;
    if (!detail) return; // a key's, or a script's
    if (isSecondHalf) ignore(event);
    else last = { timeStamp, clientX, clientY, target, repeater: repeater(event) };
  };
  addEventListener("mousedown", onDown, { capture: true });
  addEventListener("click", onClick, { capture: true });
  for (const kind of ["input", "keydown"]) {
    addEventListener(kind, () => ([last, isSecondHalf] = [null, false]), { capture: true });
  }
}
