// The page's one dialog. `ui.dialog` is `{title, content(view)}`, so that it keeps up with the table.

import { button, iconButton, prose } from "./controls.js";
import { h } from "./dom.js";
import { change, ui } from "./store.js";

export function openDialog(title, content, kind = "") {
  change({ dialog: { title, content, kind }, error: "" });
}

export function closeDialog() {
  change({ dialog: null, error: "" });
}

export function dialog(view) {
  const open = ui.dialog;
  return h(
    "dialog.dialog",
    {
      class: open?.kind,
      "aria-label": open?.title,
      updated: (node) => (open ? node.open || node.showModal() : node.close()),
      onclose: ({ target }) => ui.dialog && !target.open && closeDialog(),
      onmousedown: (event) => event.target === event.currentTarget && closeDialog(),
    },
    open && [
      h(
        ".sheet",
        { key: open.title },
        h("h2", open.title),
        open.content(view),
        iconButton("close", "Close", closeDialog),
      ),
      ui.error && h("div", { role: "alert" }, refusal()),
    ],
  );
}

/** Why the last request was refused. */
export function refusal() {
  const dismiss = iconButton("close", "Dismiss", () => change({ error: "" }));
  return h("p.toast", h("span", prose(ui.error)), dismiss);
}

/** Asks before something that is hard to take back. `action` resolves to whether it was done. */
export function askFirst(title, words, yes, action) {
  const onclick = async () => (await action()) && closeDialog();
  openDialog(title, () => [
    h("p", words),
    h(".actions", button("", { onclick: closeDialog }, "Keep it"), button("danger", { onclick }, yes)),
  ]);
}
