// What the page knows: the table's `view`, which only the server changes, and its own `ui`.

export const store = { view: null };

export const ui = {
  pane: "play",
  connected: true,
  fault: "", // why the table cannot be shown at all
  error: "", // why the last request was refused
  reading: false, // a photo is on its way
  dialog: null,
  selected: null, // a die's number, or "new"
  colourToAdd: null,
  shapeToAdd: null,
  reshaped: null, // the `sides` picked for the die that it is `about`, until a face is too
  typed: "",
  unsentTerms: {},
  otherPicture: false,
  everyTracker: false,
  logLength: 25,
  spellSearch: "",
  seenDiceOnly: false, // in the statistics
};

let draw = () => {};

export function onChange(listener) {
  draw = listener;
}

/** Changes the page's own state, and redraws. */
export function change(changes = {}) {
  Object.assign(ui, changes);
  draw();
}

/** The description of the game that is set up. */
export const chosenGame = (view) => view.forms.games.find(({ name }) => name === view.intent.game);

/** The player's own name for the die that the rules call by this colour. */
export const called = (colour) => new Map(store.view.called).get(colour) ?? colour;
