// This device's camera: opening it, and keeping it going through sleep, reloads and restarts.

import { address } from "./api.js";
import { frameSender } from "./frames.js";
import { change } from "./store.js";
import { showOwnVideo, stayAwake } from "./video.js";

const WISHES = { width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } };
const STALL_MS = 4000;
const CHECK_MS = 1000;
const PROBLEMS = {
  NotAllowedError:
    "This browser may not use the camera. Allow it in this site's settings, and try again.",
  NotFoundError: "This device has no camera. Plug one in, or use a phone.",
  NotReadableError: "The camera will not open. Close any other app or tab that is using it.",
  OverconstrainedError: "That camera is gone. Plug it in again, or choose another.",
};

/**
 * `session` is null unless this tab is meant to be a camera, and outlasts a reload. `cameras` are
 * the device's, `track` is the one that is open, and `problem` says why none is.
 */
export const capture = { session: null, cameras: [], track: null, problem: "", slow: false };

const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
let sender = null;
let opening = null;
let filmedAt = 0;
let nextFrame;

/** Browsers lend a camera only over HTTPS, or on the computer that serves the page. */
export const mayFilm = () => Boolean(navigator.mediaDevices);

/** Makes this tab the camera of its `own` seat, or else of the whole table. */
export function startFilming(own) {
  if (!video.requestVideoFrameCallback) {
    return change({ error: "This browser is too old to be the camera. Update it." });
  }
  change({ error: "" });
  const name = crypto.getRandomValues(new Uint32Array(2)).join("-");
  begin({ sender: name, own, claim: true, tray: null, deviceId: "", settings: {} });
}

export async function stopFilming(error = "") {
  const { session } = capture;
  if (!session) return;
  const stopped = sender.stop();
  capture.session = opening = null;
  release();
  remember();
  change({ error });
  await stopped; // or a last frame would start the camera anew
  const hangUp = address("camera/frames", { sender: session.sender });
  await fetch(hangUp, { method: "DELETE" }).catch(() => {}); // it lapses in a minute anyway
}

export function chooseCamera(deviceId) {
  Object.assign(capture.session, { deviceId, settings: {} });
  open();
}

/** Sets `torch` or `zoom`. */
export async function adjust(settings) {
  Object.assign(capture.session.settings, settings);
  remember();
  await applySettings();
  sender.cut();
  change();
}

/** Takes up filming where a reload left it, and looks out for a camera that stops. */
export function keepFilming() {
  video.className = "unseen";
  video.ariaHidden = "true";
  document.body.append(video);
  const revive = () => {
    const stalled = Date.now() - filmedAt > STALL_MS || capture.track?.readyState === "ended";
    if (capture.session && stalled && !opening && !document.hidden) open();
  };
  // iOS stops the video in the background, and may come back with any one of these, or none.
  for (const event of ["visibilitychange", "focus", "pageshow"]) addEventListener(event, revive);
  setInterval(revive, CHECK_MS);
  const session = recall();
  if (session && mayFilm()) begin({ ...session, claim: false });
}

function begin(session) {
  sender?.stop();
  capture.session = session;
  const onAnswer = ({ tray }, slow) => {
    Object.assign(session, { tray, claim: false });
    remember();
    if (slow === capture.slow) return;
    capture.slow = slow;
    change();
  };
  sender = frameSender(video, session, { onAnswer, onRefused: stopFilming });
  open();
}

async function open() {
  const { deviceId, claim } = capture.session;
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "environment" };
  release(); // a phone opens only one camera at a time
  const asked = (opening = navigator.mediaDevices.getUserMedia({ video: { ...WISHES, ...which } }));
  change();
  const stream = await asked.catch((error) => error);
  if (opening !== asked) return stream.getTracks?.().forEach((track) => track.stop());
  [opening, filmedAt] = [null, Date.now()];
  if (stream instanceof MediaStream) {
    play(stream);
  } else {
    const problem = PROBLEMS[stream.name] ?? PROBLEMS.NotReadableError;
    // One that has worked is tried until it returns, but nobody is asked for permission twice.
    if (claim || stream.name === "NotAllowedError") return stopFilming(problem);
    capture.problem = problem;
  }
  const devices = await navigator.mediaDevices.enumerateDevices();
  capture.cameras = devices.filter(({ kind }) => kind === "videoinput");
  change();
}

function play(stream) {
  Object.assign(capture, { track: stream.getVideoTracks()[0], problem: "" });
  video.srcObject = stream;
  video.play().catch(() => {}); // a video that does not start is a stall like any other
  applySettings();
  stayAwake();
  sender.cut();
  const onFrame = () => {
    nextFrame = video.requestVideoFrameCallback(onFrame);
    // The frames' own clock may stand still while the device sleeps.
    if (Date.now() - filmedAt > STALL_MS) sender.cut();
    filmedAt = Date.now();
    sender.offer();
    showOwnVideo(video);
  };
  nextFrame = video.requestVideoFrameCallback(onFrame);
}

function release() {
  if (capture.track) video.cancelVideoFrameCallback(nextFrame);
  capture.track?.stop();
  Object.assign(capture, { track: null, problem: "" });
  video.srcObject = null;
}

async function applySettings() {
  const advanced = Object.entries(capture.session.settings).map(([key, to]) => ({ [key]: to }));
  if (!advanced.length) return;
  await capture.track
    ?.applyConstraints({ advanced })
    .catch(() => change({ error: "The camera refused that setting. Try another." }));
}

// Storage may be turned off, and then a reload costs one more tap.
function remember() {
  try {
    sessionStorage.camera = JSON.stringify(capture.session);
  } catch {
    return;
  }
}

function recall() {
  try {
    return JSON.parse(sessionStorage.camera);
  } catch {
    return null;
  }
}
