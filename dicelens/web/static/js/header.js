// The bar along the top: the campaign, the camera, secrecy, undo, and ways for others to join.

import { act } from "./api.js";
import { cameraButtons } from "./camera.js";
import { button, hint, warning } from "./controls.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { undoButton, undoneBar } from "./undo.js";

const QR_MARGIN = 4;

export function header(view) {
  const secrecy = {
    "aria-pressed": view.secret,
    title: "Keep this seat's rolls from other players, the overlay and Discord",
    onclick: () => act("set-secret", { secret: !view.secret }),
  };
  return h(
    "header.top",
    h("img.logo", { src: "/static/icon.svg", alt: "" }),
    h("span.name", "dicelens"),
    h("span.campaign", view.campaign === "default" ? "" : view.campaign),
    cameraButtons(view),
    button("quiet secrecy", secrecy, icon("secret"), h("span", "Secret")),
    undoButton(view),
    button(
      "quiet",
      { onclick: () => openDialog("Share the table", sharing) },
      icon("share"),
      h("span", "Share"),
    ),
    undoneBar(view),
  );
}

function sharing({ invitation, discord }) {
  const overlay = `${location.origin}/overlay${invitation ? new URL(invitation.url).search : ""}`;
  return h(
    ".sharing",
    h("h3", "Phones"),
    invitation
      ? [
          qrCode(invitation.qr),
          h("code", invitation.url),
          hint("Whoever has this address can play."),
        ]
      : hint("Start with ", h("code", "dicelens serve --lan"), " to get a QR code for phones."),
    h("h3", "OBS"),
    hint("Add a browser source with this address. It shows the last roll on a clear ground."),
    h("code", overlay),
    h("h3", "Discord"),
    discord
      ? warning(discord.problem) || hint("Each open roll is posted, with its picture.")
      : hint("Start with ", h("code", "--discord URL"), " to post each roll to a webhook."),
  );
}

function qrCode(rows) {
  const dark = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? `M${x + QR_MARGIN} ${y + QR_MARGIN}h1v1h-1z` : "")),
  );
  const side = rows.length + 2 * QR_MARGIN;
  const drawing = { viewBox: `0 0 ${side} ${side}`, role: "img", "aria-label": "QR code" };
  return h("svg.qr", drawing, h("path", { d: dark.join("") }));
}
