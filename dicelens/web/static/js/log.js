// The campaign's log, with each roll's picture and working.

import { act, address, fetched, pictureAddress } from "./api.js";
import { button, hint, section } from "./controls.js";
import { openDialog } from "./dialog.js";
import { dieFace } from "./die.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { change, ui } from "./store.js";
import { dieName, SOURCES, toneOfResult } from "./words.js";

const MOST_FACES = 10;

export function undoButton({ undo }, kind) {
  return button(
    kind,
    {
      disabled: !undo,
      title: undo && `Undo: ${undo.summary}`,
      onclick: () => act("undo", { entry: undo.entry }),
    },
    icon("undo"),
    h("span", "Undo"),
  );
}

export function logPane() {
  const entries = fetched("history", { limit: ui.logLength });
  const download = h(
    "a.button.small.quiet",
    { href: address("history", { format: "csv" }) },
    "Export CSV",
  );
  const more = () => change({ logLength: 4 * ui.logLength });
  return section(
    "Log",
    entries?.length > 0 && download,
    entries?.length === 0 && hint("Rolls will gather here."),
    h("ol.log", entries?.filter(({ kind }) => kind !== "undo").map(line)),
    entries?.length >= ui.logLength && button("quiet", { onclick: more }, "Show older entries"),
  );
}

function line(entry) {
  const time = new Date(entry.time).toLocaleTimeString([], { timeStyle: "short" });
  const undone = entry.undone && h("span.badge.bad", "Undone");
  if (entry.kind === "edit") {
    const words = h("span.summary", entry.summary);
    return h(
      "li.by-hand",
      { key: entry.id, class: undone && "undone" },
      words,
      undone,
      h("time", time),
    );
  }
  return h(
    "li",
    { key: entry.id, class: undone && "undone" },
    h(
      "button.card.entry",
      { type: "button", class: toneOfResult(entry.result), onclick: () => open(entry) },
      h(
        "span.about",
        h("small", [time, entry.actor, entry.title].filter(Boolean).join(" · ")),
        h("b.summary", entry.summary),
        h(
          "span.rolled",
          entry.dice.slice(0, MOST_FACES).map((die) => dieFace(die)),
          entry.dice.length > MOST_FACES && h("span.badge", `+${entry.dice.length - MOST_FACES}`),
          h("span.badge", SOURCES[entry.source]),
          entry.secret && h("span.badge.secret", "Secret"),
          undone,
        ),
        h("small", entry.dice.map(dieName).join(", ")),
      ),
      entry.has_picture && picture(entry, ""),
    ),
  );
}

function picture({ id }, alt) {
  return h("img", { src: pictureAddress(`${id}.jpg`), alt, loading: "lazy" });
}

function open(entry) {
  const when = new Date(entry.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const content = () => [
    hint(
      [entry.actor, entry.title, SOURCES[entry.source], when, entry.note]
        .filter(Boolean)
        .join(" · "),
    ),
    entry.has_picture && picture(entry, entry.dice.map(dieName).join(", ")),
    h(
      "ol.steps",
      [...entry.result.steps, ...entry.result.changes].map((step) => h("li", step)),
    ),
  ];
  openDialog(entry.summary, content, "wide");
}
