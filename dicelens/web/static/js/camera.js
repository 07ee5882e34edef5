// The camera's state in the header, and its dialog: aiming it, and lending it from this device.

import { aimHelp, trayDragger } from "./aiming.js";
import { act, seat, setTray } from "./api.js";
import { adjust, capture, chooseCamera, mayFilm, startFilming, stopFilming } from "./capture.js";
import { button, chip, group, hint, prose, select, textInput, warning } from "./controls.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { change, ui } from "./store.js";
import { liveCanvas, liveShape } from "./video.js";

const USE_IT = "Use this device's camera";
const ZOOM_STEP = 0.1;
let forOwnSeat = false;

export const openCamera = () => openDialog("The camera", cameraDialog, "pinned");

export const useCameraButton = () =>
  button("small", { onclick: openCamera }, icon("video"), USE_IT);

/** Whether the camera is live, which opens the dialog; and beside it, Pause. */
export function cameraButtons({ camera }) {
  const live = camera?.state === "live" && ui.connected;
  const [kind, words] = stateOf(camera, live);
  const pausing = {
    onclick: () => act("set-camera", { paused: !camera.paused }),
    disabled: !camera?.free,
  };
  return [
    button(
      `quiet camera ${kind}`,
      { key: "camera", onclick: openCamera },
      icon(live ? "video" : "noVideo"),
      h("span", words),
    ),
    live &&
      !camera.own &&
      button(
        "quiet pause",
        { key: "pause", ...pausing },
        icon(camera.paused ? "resume" : "pause"),
        h("span", camera.paused ? "Resume camera" : "Pause camera"),
      ),
  ];
}

function stateOf(camera, live) {
  if (live && camera.paused) return ["", "Camera paused"];
  if (live) return ["watching", camera.own ? "Your camera is live" : "Camera live"];
  if (camera?.sender || capture.session) return ["lost", "Camera lost"];
  return ["", "No camera"];
}

function cameraDialog(view) {
  const { camera } = view;
  const live = camera?.state === "live" && ui.connected;
  return h(
    ".camera-dialog",
    live && !camera.covered && liveShape() && aiming(camera),
    live && camera.covered && h("p", `${camera.thrower} has the camera in secret, so its picture is hidden.`),
    camera && !live && !capture.session && h("p", prose(camera.message)),
    capture.session ? filming(camera) : mayFilm() ? offer(camera, live) : wayToHttps(view),
  );
}

function aiming(camera) {
  const edges = camera.tray?.join(", ") ?? "";
  const says = "The tray's left, top, right and bottom edges, in per cent";
  return [
    h(
      ".aiming",
      h(".frame", { style: { "--shape": liveShape() } }, liveCanvas(), trayDragger(camera)),
      h("div", { role: "status" }, aimHelp(camera, true)),
    ),
    h(
      ".tray-tools",
      h(
        "details",
        h("summary", "Drag over the picture to mark a tray"),
        hint("Only dice in it count. Or type its left, top, right and bottom edges, in per cent:"),
        textInput(says, edges, setTray, { placeholder: "10, 20, 90, 80" }),
      ),
      camera.tray && button("small", { onclick: () => setTray("") }, "Clear"),
    ),
  ];
}

function offer(camera, live) {
  const option = (own, words) => {
    const choose = () => {
      forOwnSeat = own;
      change();
    };
    return chip(forOwnSeat === own, choose, words);
  };
  const replaces = live && Boolean(camera.own) === forOwnSeat;
  return [
    group("segments", "Whose camera", option(false, "For the table"), option(true, "For my seat")),
    hint(
      forOwnSeat ? "Only your seat gets its picture and throws. " : "Everyone throws under it. ",
      replaces && "It takes the place of the camera now in use. ",
      "Stand it above the dice, looking down.",
    ),
    button("primary", { onclick: () => startFilming(forOwnSeat) }, icon("video"), USE_IT),
  ];
}

function filming(camera) {
  const { session, cameras, track, problem } = capture;
  const { torch, zoom } = track?.getCapabilities?.() ?? {};
  const settings = { ...track?.getSettings(), ...session.settings };
  const named = cameras.map(({ deviceId, label }, at) => [deviceId, label || `Camera ${at + 1}`]);
  const field = (name, input) => h("label.field.inline", { key: name }, name, input);
  return [
    warning(problem),
    named.length > 0 && select("Which camera", settings.deviceId ?? "", named, chooseCamera),
    [torch].flat().includes(true) &&
      field(
        "Torch",
        h("input.switch", {
          type: "checkbox",
          checked: Boolean(settings.torch),
          onchange: ({ target }) => adjust({ torch: target.checked }),
        }),
      ),
    zoom?.max > zoom?.min &&
      field(
        "Zoom",
        h("input", {
          type: "range",
          min: zoom.min,
          max: zoom.max,
          step: zoom.step || ZOOM_STEP,
          value: settings.zoom ?? zoom.min,
          oninput: ({ target }) => adjust({ zoom: Number(target.value) }),
        }),
      ),
    !problem && hint(progress(camera)),
    capture.slow && warning("Frames travel too slowly to follow a throw. Move nearer the router."),
    button("", { onclick: () => stopFilming() }, "Stop using this device's camera"),
  ];
}

function progress(camera) {
  const { session, track } = capture;
  if (!track) return "Opening the camera. Allow it, if the browser asks.";
  const reached = ui.connected && camera?.sender === session.sender && camera.state === "live";
  if (!reached) return "Reaching the table…";
  const whose = session.own ? "your seat's" : "the table's";
  const awake = navigator.wakeLock ? "" : ", and turn the screen's auto-lock off";
  return `This device is ${whose} camera. Keep this page in front${awake}.`;
}

function wayToHttps({ invitation }) {
  if (!invitation) return hint(prose("Start `dicelens serve --lan` to use this device's camera."));
  const link = new URL(invitation.secure);
  link.hostname = location.hostname;
  // To the browser that is another site, which would know nothing of this page's seat.
  link.hash = new URLSearchParams({ camera: true, seat });
  const step = (browser, ...words) => h("li", h("b", `${browser}: `), ...words);
  return [
    h("h3", USE_IT),
    h("p", "A browser lends its camera only to a secure page, so this leads to the table's own."),
    h(
      "p",
      "Your browser will warn that the connection is not private. That is because the table made " +
        "its certificate itself, with no internet. To go on:",
    ),
    h(
      "ul.steps",
      step("Safari", "Show Details, then visit this website"),
      step("Chrome", "Advanced, then Proceed"),
      step("Firefox", "Advanced, then accept the risk"),
    ),
    h("a.button.primary", { href: link.href }, "Go to the secure page"),
  ];
}
