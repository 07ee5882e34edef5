// Inputs for the terms that the table describes. Only the table checks their values.

import { chip, group, select, stepper, textInput } from "./controls.js";
import { swatch } from "./die.js";
import { h } from "./dom.js";
import { called, store } from "./store.js";
import { capital } from "./words.js";

// With none of these in the campaign, a term that names one has nothing to ask.
const IN_THE_CAMPAIGN = ["abilities", "characters", "clocks", "conditions", "items"];
const OWN_RECIPE = "red=3,white=4";

export const isMoot = (term, value) =>
  IN_THE_CAMPAIGN.includes(term.suggest) && !term.suggestions.length && value === undefined;

/** With `free`, text may be other than its suggestions, and a flag is plainly on or off. */
export function field(term, value, onchange, { free = false } = {}) {
  const title = term.label;
  const kind = term.several && term.suggestions.length ? "list" : term.kind;
  const input = INPUTS[kind](title, term, value ?? term.default, onchange, free);
  const help = free && term.help !== `${title}.` && h("small", term.help);
  const inline = ["whole", "number", "flag"].includes(term.kind);
  return h(
    input.props.type === "checkbox" ? "label.field" : ".field",
    { key: term.name, class: inline && "inline", title: term.help },
    h("span.field-name", title, help),
    input,
  );
}

const shown = (term, name) => (term.suggest === "elements" ? called(name) : name);

function numberInput(title, term, value, onchange) {
  const onstep = (step) => {
    const from = value === null || Number.isNaN(Number(value)) ? null : Number(value);
    const next = from === null ? Math.max(term.minimum, 1) : from + step;
    if (from === null && step < 0) return;
    if (next < term.minimum) onchange(term.default === null ? null : term.minimum);
    else onchange(Math.min(next, term.maximum));
  };
  const inputmode = term.minimum < 0 ? "text" : "decimal";
  const input = textInput(title, value ?? "", onchange, { inputmode, placeholder: "unset" });
  return stepper(title, input, onstep);
}

function flagInput(title, term, value, onchange, free) {
  if (term.default !== null || free) {
    const onclick = (event) => onchange(event.target.checked);
    return h("input.switch", { type: "checkbox", "aria-label": title, checked: !!value, onclick });
  }
  const options = [
    ["", "As set"],
    ["true", "Yes"],
    ["false", "No"],
  ];
  return select(title, String(value ?? ""), options, onchange);
}

function choiceInput(title, term, value, onchange) {
  const option = (each) =>
    chip(each === value, () => onchange(each === value ? null : each), capital(each));
  return group("segments", title, term.options.map(option));
}

function wordsInput(title, term, given, onchange, free) {
  const value = given?.toString();
  if (!term.suggestions.length || term.open) {
    const oninput = free ? (event) => onchange(event.target.value) : null;
    const input = textInput(title, value ?? "", onchange, { oninput, required: term.required });
    if (free || !term.suggestions.length) return input;
    const example = (each) => chip(each === value, () => onchange(each), each);
    return h(".stack", input, group("chips", `${title}: examples`, term.suggestions.map(example)));
  }
  const own = term.suggest === "spells" && value?.includes("=");
  const names = new Set([...term.suggestions, ...(value && !own ? [value] : [])]);
  const options = [...names].map((name) => [name, capital(shown(term, name))]);
  if (!term.required || !value) options.unshift(["", term.required ? "Choose…" : "None"]);
  if (term.suggest === "spells") options.push([own ? value : OWN_RECIPE, "A recipe of your own…"]);
  const chooser = select(title, value ?? "", options, onchange);
  return h(".stack", chooser, own && textInput("Recipe", value, onchange));
}

function listInput(title, term, value, onchange) {
  const chosen = [value ?? []].flat();
  if (!term.suggestions.length && term.suggest !== "items") {
    return textInput(title, chosen.join(", "), onchange, { placeholder: term.example });
  }
  const option = (name) => {
    const others = chosen.filter((each) => each !== name);
    const pressed = others.length < chosen.length;
    const toggle = () => onchange(pressed ? others : [...others, name]);
    const isElement = Object.hasOwn(store.view.elements, name);
    return chip(pressed, toggle, isElement && swatch(called(name)), shown(term, name));
  };
  return group("chips", title, [...new Set([...term.suggestions, ...chosen])].map(option));
}

const INPUTS = {
  whole: numberInput,
  number: numberInput,
  flag: flagInput,
  choice: choiceInput,
  text: wordsInput,
  list: listInput,
};
