// Posts this device's frames to the table: each one while something moves, and else a trickle.

import { address } from "./api.js";
import { abortAfter, sleep } from "./poll.js";

const LONGEST_SIDE = 1280;
const QUALITY = 0.8;
const TRICKLE_MS = 1000;
const LOOK_MS = 50; // between looks for motion, which would otherwise keep a phone warm
const LINGER_MS = 600; // for the table to hear of a motion, and to ask for more itself
const PATIENCE_MS = 8000;
const RETRY_MS = 1000;
const SLOW_MS = 300; // for a frame, which leaves a tumbling die seen once or not at all
const RECENT = 5;
// Motion is so many cells of a small copy changing by so many levels, out of 255.
const CELLS = { width: 128, height: 96 };
const MOVED_CELLS = 3;
const MOVED_LEVELS = 22;

const full = document.createElement("canvas");
const small = Object.assign(document.createElement("canvas"), CELLS);

/**
 * Sends what `video` shows, one request at a time. `session` has the `sender`, `own`, `claim` and
 * `tray` that go with a frame; `onAnswer` hears the table's answers and whether they come slowly,
 * and `onRefused` its last word.
 */
export function frameSender(video, session, { onAnswer, onRefused }) {
  let [stream, sentAt, movedAt, lookedAt] = [0, -Infinity, -Infinity, -Infinity];
  let [waiting, settled, stopped] = [false, false, false];
  let sending = null;
  let sentCells = null;
  let roundsMs = [];

  function sendNewest() {
    if (sending || !waiting || stopped || !video.videoWidth) return;
    waiting = false;
    const now = performance.now();
    // While the table wants every frame, looking for motion would only slow them down.
    let cells = null;
    if (settled) {
      if (now - lookedAt < LOOK_MS) return;
      [cells, lookedAt] = [cellsOf(video, session.tray), now];
      if (sentCells && differ(cells, sentCells)) movedAt = now;
      if (sentCells && now - movedAt > LINGER_MS && now - sentAt < TRICKLE_MS) return;
    }
    [sentCells, sentAt] = [cells, now];
    sending = post(now / 1000)
      .catch(() => sleep(RETRY_MS))
      .then(() => {
        sending = null;
        sendNewest();
      });
  }

  async function post(time_s) {
    const { sender, own, claim, tray } = session;
    const query = { sender, stream, time_s, own, claim, tray: tray ?? "" };
    const body = jpegOf(video);
    const signal = abortAfter(PATIENCE_MS);
    const response = await fetch(address("camera/frames", query), { method: "POST", body, signal });
    const answer = await response.json();
    if (stopped) return;
    if (!response.ok) return onRefused(answer.error);
    settled = answer.settled;
    roundsMs = [...roundsMs, performance.now() - sentAt].slice(-RECENT);
    onAnswer(answer, roundsMs.length === RECENT && Math.min(...roundsMs) > SLOW_MS);
  }

  return {
    /** Says that the video shows a new frame. */
    offer() {
      waiting = true;
      sendNewest();
    },
    /** Says that the next frame does not follow on from the last, so that no change is a throw. */
    cut() {
      stream = Math.max(Date.now(), stream + 1);
    },
    /** Resolves once nothing is on its way. */
    async stop() {
      stopped = true;
      await sending;
    },
  };
}

function jpegOf(video) {
  const scale = Math.min(LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight), 1);
  const [width, height] = [video.videoWidth, video.videoHeight].map((n) => Math.round(n * scale));
  if (full.width !== width || full.height !== height) Object.assign(full, { width, height });
  full.getContext("2d").drawImage(video, 0, 0, width, height);
  // Chrome's `toBlob` waits for an idle moment: on a busy phone, for up to four seconds.
  const [, base64] = full.toDataURL("image/jpeg", QUALITY).split(",");
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

function cellsOf(video, tray) {
  const sides = [video.videoWidth, video.videoHeight];
  const edges = (tray ?? [0, 0, 100, 100]).map((edge, at) => (edge * sides[at % 2]) / 100);
  const [left, top, right, bottom] = edges;
  const pen = small.getContext("2d", { willReadFrequently: true });
  pen.imageSmoothingQuality = "medium"; // averaging calms a dim picture's noise
  pen.drawImage(video, left, top, right - left, bottom - top, 0, 0, CELLS.width, CELLS.height);
  return pen.getImageData(0, 0, CELLS.width, CELLS.height).data;
}

function differ(now, before) {
  const changed = (at) => Math.abs(now[at] - before[at]) > MOVED_LEVELS;
  let moved = 0;
  for (let at = 0; at < now.length && moved < MOVED_CELLS; at += 4) {
    if (changed(at) || changed(at + 1) || changed(at + 2)) moved++;
  }
  return moved === MOVED_CELLS;
}
