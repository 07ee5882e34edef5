// Talking to the table. Requests go one at a time, in the order in which they were made.

import { follow } from "./poll.js";
import { seat } from "./seat.js";
import { change, store, ui } from "./store.js";

export { seat };

const UNREACHABLE = "The table cannot be reached. Check that dicelens serve is still running.";
// Tapping again for one of these means it again, as on a stepper.
const REPEATABLE = ["set-up", "edit", "add-dice", "teach"];
const underWay = new Map();
const fetches = new Map();
let queue = Promise.resolve();
let revision = -1;

export function address(path, query = {}) {
  return `/page/${path}?${new URLSearchParams({ ...query, seat })}`;
}

export const pictureAddress = (name) => address(`pictures/${encodeURIComponent(name)}`);

export function connect() {
  follow(new URLSearchParams({ seat }), {
    onRestart: () => (revision = -1), // a server that has started again counts from nothing
    onView: (view) => (view.error ? change({ fault: view.error }) : show(view)),
    onLost: lose,
  });
}

async function lose(response) {
  const refusal = response?.status === 401 && (await response.json().catch(() => null));
  change({ connected: false, fault: refusal?.error ?? "" });
}

/** Does one thing at the table, and resolves to whether it was done. */
export function act(action, details = {}) {
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify({ action, ...details });
  if (REPEATABLE.includes(action)) return send("actions", { headers, body });
  if (!underWay.has(body)) {
    underWay.set(body, send("actions", { headers, body }).finally(() => underWay.delete(body)));
  }
  return underWay.get(body);
}

export async function sendPhoto(file) {
  const limit = store.view.largest_upload;
  if (file.size > limit) {
    return change({ error: `That photo is over ${limit / 2 ** 20} MB. Send a smaller copy.` });
  }
  const body = new FormData();
  body.append("photo", file);
  return whileReading(send("photos", { body }));
}

/** Marks the camera's tray, given as `--tray` takes it. Nothing unmarks it. */
export function setTray(edges) {
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify({ tray: edges.trim() || null });
  return send("camera/tray", { headers, body });
}

export const sendSample = (name) => whileReading(act("use-sample", { name }));

/** The latest answer to a GET, or undefined before the first. It is renewed as the log grows. */
export function fetched(path, query) {
  const version = `${address(path, query)} ${store.view.newest_entry} ${store.view.referee}`;
  const known = fetches.get(path) ?? fetches.set(path, {}).get(path);
  if (known.version !== version && ui.connected) {
    known.version = version;
    request(address(path, query)).then(
      (answer) => {
        if (known.version === version) known.answer = answer;
        change();
      },
      (error) => change({ error: error.message }),
    );
  }
  return known.answer;
}

async function whileReading(sending) {
  change({ reading: true, dialog: null, pane: ui.pane === "setup" ? "play" : ui.pane });
  await sending;
  change({ reading: false });
}

function send(path, options) {
  queue = queue.then(async () => {
    try {
      const view = await request(address(path), { method: "POST", ...options });
      ui.error = "";
      show(view);
      return true;
    } catch (error) {
      change({ error: error.message });
      return false;
    }
  });
  return queue;
}

export async function request(url, options) {
  const response = await fetch(url, options).catch(() => Promise.reject(new Error(UNREACHABLE)));
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const why = answer?.error ?? `The table refused that: ${response.statusText}.`;
  throw Object.assign(new Error(why), { status: response.status });
}

function show(view) {
  if (view.revision >= revision) {
    const pictureOf = (each) => (each?.calibration ?? each?.roll)?.picture?.name;
    const newDice = pictureOf(view) !== pictureOf(store.view);
    if (newDice || view.roll?.stamp !== store.view?.roll?.stamp) ui.selected = null;
    if (newDice) ui.otherPicture = false;
    revision = view.revision;
    store.view = view;
  }
  if (!ui.connected) fetchAgain();
  change({ connected: true, fault: "" });
}

/** Whatever was asked for while the table was out of reach. */
function fetchAgain() {
  fetches.forEach((known) => (known.version = null));
  for (const image of document.images) {
    if (image.complete && !image.naturalWidth) image.setAttribute("src", image.getAttribute("src"));
  }
}
