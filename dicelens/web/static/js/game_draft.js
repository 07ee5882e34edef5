// A game that is being written: its text, what the table makes of it, and its way in and out.

import { act, address, request } from "./api.js";
import { change } from "./store.js";

const TYPING_MS = 300;
const CONFLICT = 409;
// By the name that each was opened under, so that closing the editor loses nothing.
const unsaved = new Map();

addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

const post = (path, body) =>
  request(address(`games/${path}`), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

export class Draft {
  terms = {};
  dice = {};
  pushed = 0;
  trial = {}; // the latest that had odds
  problem = "";
  clash = false; // saving would replace another version
  #origin;
  #stamp;
  #timer;
  #trying = false;
  #outdated = false;

  constructor(origin, { text, stamp }) {
    [this.#origin, this.#stamp] = [origin, stamp];
    [this.name, this.text] = [origin, text.replace(/\r\n?/g, "\n")];
    this.#try();
  }

  /** The game of this name, or with "" a new one. */
  static async open(name) {
    return unsaved.get(name) ?? new Draft(name, await request(address("games/text", name ? { name } : {})));
  }

  get isUnsaved() {
    return unsaved.get(this.#origin) === this;
  }

  /** Changes the `name` or the `text`. */
  write(changes) {
    Object.assign(this, changes, { clash: false });
    unsaved.set(this.#origin, this);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#try(), TYPING_MS);
    change({ error: "" });
  }

  /** Changes the `terms`, the `dice` or `pushed`, which are no part of the file. */
  tryWith(changes) {
    Object.assign(this, changes);
    this.#try();
    change();
  }

  forget() {
    unsaved.delete(this.#origin);
  }

  async import(file) {
    const { text } = await request(address("games/import"), { method: "POST", body: file });
    this.write({ name: file.name.replace(/\.[^.]*$/, ""), text: text.replace(/\r\n?/g, "\n") });
  }

  export() {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([this.text], { type: "application/toml" }));
    link.download = `${this.name.trim() || "game"}.toml`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  /** Stores it, and sets it up as this `term` of the next roll. */
  async save(term) {
    const { text, clash: insist } = this;
    const name = this.name.trim().replace(/\.toml$/i, "");
    const stamp = name === this.#origin ? this.#stamp : null;
    const saved = await post("save", { name, text, stamp, insist }).catch((error) => {
      this.clash = error.status === CONFLICT;
      throw error;
    });
    this.forget();
    await act("set-up", { terms: { [term]: saved.name } });
  }

  /** One request at a time, and after it only the newest state. */
  async #try() {
    this.#outdated = true;
    if (this.#trying) return;
    this.#trying = true;
    while (this.#outdated) {
      this.#outdated = false;
      const { name, text, terms, dice, pushed } = this;
      const asked = post("trial", { name, text, terms, dice, pushed });
      const trial = await asked.catch((error) => ({ problem: error.message }));
      this.problem = trial.problem ?? "";
      this.trial = { ...this.trial, result: null, ...trial };
      if (trial.dice && this.dice === dice) this.dice = trial.dice;
      change();
    }
    this.#trying = false;
  }
}
