// The small parts from which every pane is built.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { repeating } from "./taps.js";

export function button(kind, props, ...content) {
  return h("button.button", { type: "button", class: kind, ...props }, ...content);
}

export function iconButton(name, says, onclick, props = {}) {
  const named = { type: "button", "aria-label": says, title: says, onclick };
  return h("button.icon-button", { ...named, ...props }, icon(name));
}

export function chip(pressed, onclick, ...content) {
  return h("button.chip", { type: "button", "aria-pressed": pressed, onclick }, ...content);
}

export function group(kind, says, ...content) {
  return h(`.${kind}`, { role: "group", "aria-label": says }, ...content);
}

/** `options` are [value, words] pairs. */
export function select(says, value, options, onchange) {
  return h(
    "select",
    { "aria-label": says, value, onchange: (event) => onchange(event.target.value) },
    options.map(([each, words]) => h("option", { value: each }, words)),
  );
}

/** Reports its text once the player has finished with it. */
export function textInput(says, value, onchange, props = {}) {
  const plain = { type: "text", autocomplete: "off", "aria-label": says };
  return h("input", {
    ...plain,
    value,
    onchange: (event) => onchange(event.target.value),
    ...props,
  });
}

/** A number between two buttons; `onstep` hears 1 or -1. */
export function stepper(says, middle, onstep) {
  const less = iconButton("minus", `${says}: one less`, () => onstep(-1));
  const more = iconButton("plus", `${says}: one more`, () => onstep(1));
  return repeating(group("stepper", says, less, middle, more));
}

/** A titled part of a pane, with any `tools` at the right of its title. */
export function section(title, tools, ...content) {
  const heading = h("header", h("h2", title), h(".tools", tools));
  return h("section.section", { key: title, "aria-label": title }, heading, ...content);
}

export const hint = (...content) => h("p.hint", ...content);

/** One of the table's messages, which put commands between backticks. */
export const prose = (text) =>
  text.split(/`(dicelens[^`]*)`/).map((part, at) => (at % 2 ? h("code", part) : part));

export const warning = (text) => text && h("p.warning", prose(text));

export function submit(handler) {
  return (event) => {
    event.preventDefault();
    handler(event.target);
  };
}
