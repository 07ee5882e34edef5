// The others at the table: their rolls, whose the next throw is, and the referee's seat.

import { act } from "./api.js";
import { button, chip, group } from "./controls.js";
import { dieFace } from "./die.js";
import { h } from "./dom.js";
import { openEntry } from "./log.js";
import { change } from "./store.js";
import { countedDice, isOpen, toneOfResult } from "./words.js";

const MOST_FACES = 6;
const WAITING = { asking: "Answering a question", stuck: "Held up" };
let notMine = null;

const follow = (number) => act("follow", { number });

export function refereeToggle({ referee }) {
  const toggle = {
    "aria-pressed": referee,
    title: "Follow and answer for every player's open roll",
    onclick: () => act("set-referee", { referee: !referee }),
  };
  return button("small quiet referee", toggle, "Referee's seat");
}

/** One card a seat. The referee's leads to that seat's roll, and anyone else's to its entry. */
export function otherSeats({ others, referee, following }) {
  const card = ({ number, name, roll, referee: refereeing }) => {
    const open = isOpen(roll);
    const show = () => (referee ? follow(number === following ? null : number) : openEntry(roll.entry));
    const dice = roll ? countedDice(roll) : [];
    return h(
      "button.card.other-seat",
      {
        type: "button",
        key: number,
        class: open ? "held" : toneOfResult(roll?.result),
        disabled: !roll || (open && !referee),
        "aria-pressed": referee ? number === following : null,
        onclick: show,
      },
      h(
        "span.whose",
        h("small", name, refereeing && name !== "The referee" && " · referee"),
        dice.slice(0, MOST_FACES).map((die) => dieFace(die)),
        dice.length > MOST_FACES && h("small", `+${dice.length - MOST_FACES}`),
      ),
      h("b", doing(roll, referee && number !== following)),
    );
  };
  return others.length > 0 && group("other-seats", "The other players", others.map(card));
}

function doing(roll, mayAnswer) {
  if (!roll) return "No roll yet";
  const { headline } = roll.result;
  if (mayAnswer && isOpen(roll)) return `Answer: ${headline ?? "a question"}`;
  return roll.status === "choosing" ? `Choosing: ${headline}` : (WAITING[roll.status] ?? headline);
}

/** Says so if the roll on the stage is not this seat's own. */
export function whoseRoll({ others, following, roll }) {
  const followed = others.find(({ number }) => number === following);
  if (!followed && !roll?.covers_own) return null;
  return h(
    ".notice.following",
    h("p", followed ? `Answering for ${followed.name}.` : "This roll was not made on a page."),
    button("small", { onclick: () => follow(null) }, "Back to my roll"),
  );
}

/** Where several share the camera: whose the next throw is, and the way to make it one's own. */
export function myThrow({ camera, secret }) {
  if (camera?.state !== "live" || !camera.contested) return null;
  const { thrower, mine, every, free, covered } = camera;
  const claim = (which) => act("my-throw", { claim: which });
  let says = thrower ? `The next throw is ${thrower}'s.` : "Say whose the next throw is.";
  if (mine) says = every ? "Every throw is yours." : "The next throw is yours.";
  if (mine && secret) says = "Only you see the camera. Tap to give it back.";
  if (covered) says = `${thrower} has the camera in secret.`;
  const claiming = { "aria-pressed": mine, disabled: !free, onclick: () => claim(mine ? null : "next") };
  return h(
    ".my-throw",
    { class: mine && "mine" },
    h("p", { role: "status" }, says),
    mine && !secret && chip(every, () => claim(every ? "next" : "every"), "Keep"),
    button(mine ? "primary" : "", { key: "claim", ...claiming }, "My throw"),
  );
}

export function unclaimedThrow({ camera }) {
  const { text, stamp } = camera?.unclaimed ?? {};
  const decline = () => {
    notMine = stamp;
    change();
  };
  if (!stamp || stamp === notMine) return null;
  return h(
    ".notice.unclaimed",
    h("p", text),
    h(
      "span",
      button("small primary", { onclick: () => act("take-throw", { stamp }) }, "It was mine"),
      button("small quiet", { onclick: decline }, "Not mine"),
    ),
  );
}
