// The campaign's log, with each roll's picture and working.

import { address, fetched, pictureAddress, request } from "./api.js";
import { button, hint, iconButton, section } from "./controls.js";
import { closeDialog, openDialog } from "./dialog.js";
import { dieFace } from "./die.js";
import { h } from "./dom.js";
import { change, ui } from "./store.js";
import { undo } from "./undo.js";
import { dieName, SOURCES, toneOfResult } from "./words.js";

const MOST_FACES = 10;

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
    entries?.some(({ secret }) => secret) && hint("The export leaves out secret rolls."),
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
      entry.may_undo && iconButton("undo", `Take back: ${entry.summary}`, () => undo(entry.id)),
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

export function openEntry(id) {
  request(address(`history/${id}`)).then(open, (error) => change({ error: error.message }));
}

function open(entry) {
  const takeBack = async () => (await undo(entry.id)) && closeDialog();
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
    entry.may_undo && h(".actions", button("small", { onclick: takeBack }, "Undo this roll")),
  ];
  openDialog(entry.summary, content, "wide");
}
