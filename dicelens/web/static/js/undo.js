// Undo, which says what it will take back; then what it took back, and Redo.

import { act } from "./api.js";
import { button, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { change } from "./store.js";

let dismissed = null;

export const undo = (entry) => act("undo", { entry });

export function undoButton({ undo: next }) {
  const says = next?.summary ?? "Nothing to undo";
  const named = { "aria-label": "Undo", "aria-describedby": "next-undo", title: says };
  return button(
    "quiet undo",
    { key: "undo", ...named, disabled: !next, onclick: () => undo(next.entry) },
    icon("undo"),
    h("b", "Undo", h("small", { id: "next-undo" }, says)),
  );
}

export function undoneBar({ redo }) {
  if (!redo || redo.entry === dismissed) return null;
  const dismiss = () => {
    dismissed = redo.entry;
    change();
  };
  return h(
    ".undone-bar",
    h("p", { role: "status" }, "Took back ", h("b", redo.summary)),
    button("small", { onclick: () => act("redo", { entry: redo.entry }) }, "Redo"),
    iconButton("close", "Leave it undone", dismiss),
  );
}
