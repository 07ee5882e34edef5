// A double tap acts once. Its second half would land on whatever the first has put in that place.

const DOUBLE_MS = 500;
const SAME_PLACE_PX = 24;
let tap = null; // the click that is being handled
let spent = null; // the latest that did something which must not be repeated

/** Has the next tap ignored, if it follows the one now being handled at once and in its place. */
export function actOnce() {
  spent = tap;
}

export function ignoreDoubleTaps() {
  const onClick = (event) => {
    const { timeStamp, clientX, clientY, detail } = event;
    const near = spent && Math.hypot(clientX - spent.clientX, clientY - spent.clientY) < SAME_PLACE_PX;
    if (near && detail > 0 && timeStamp - spent.timeStamp < DOUBLE_MS) {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    [tap, spent] = [event, null];
    setTimeout(() => tap === event && (tap = null));
  };
  addEventListener("click", onClick, { capture: true });
  for (const kind of ["input", "keydown"]) {
    addEventListener(kind, () => (spent = null), { capture: true });
  }
}
