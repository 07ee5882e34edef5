"""How well colours are named: few examples, other lamps and trays, and dice from outside a set."""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy import print_table
from benchmarks.scoring import colour_figures, judge
from dicelens.calibration.colour.naming import name_dice
from dicelens.calibration.colour.space import to_linear, to_srgb
from dicelens.calibration.sets.model import DiceSet, Example, Lesson
from dicelens.vision.detect.detector import see
from dicelens.vision.io.photo import open_photo
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Die, DieDoubt, Reading
from training.labels import TrueDie, Truth, labelled_photos

# Gains on linear red, green and blue, which the camera leaves wholly uncorrected.
LAMPS = {
    "same": (1.0, 1.0, 1.0),
    "warm": (1.25, 0.92, 0.5),
    "cool": (0.72, 0.95, 1.35),
    "dim": (0.2, 0.2, 0.2),
}
_EXAMPLES = 6
_SIX_LOOKS = ("red", "green", "blue", "black", "white", "dark-purple")
_BADLY_LIT = ("dim-rooms", "yellow-lamp")
_THROWS = 30


@dataclass(frozen=True, slots=True)
class Labelled:
    """A picture's labels, and what the reader saw in it."""

    truth: Truth
    reading: Reading


@dataclass(frozen=True, slots=True)
class Row:
    """Found dice beside their truth, and the share of them that must be right (or doubted).

    A `bar` of 0 only reports. `most` limits the share doubted and the number wrong with no doubt.
    """

    title: str
    pairs: Sequence[tuple[Die, TrueDie]]
    bar: float = 0
    strangers: bool = False
    most: tuple[float, int] | None = None

    @property
    def met(self) -> bool:
        """Whether the row reaches its bars. One with no dice does not."""
        right = np.array([die.colour == true.colour for die, true in self.pairs], bool)
        doubted = np.array([DieDoubt.COLOUR in die.doubts for die, _ in self.pairs], bool)
        if not self.pairs or (doubted if self.strangers else right).mean() < self.bar:
            return False
        silent = np.count_nonzero(~right & ~doubted)
        return not self.most or bool(doubted.mean() <= self.most[0] and silent <= self.most[1])


def main(args: Sequence[str] | None = None) -> int:
    """Print the figures, and return 1 if any misses its bar."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", nargs=2, type=Path, metavar=("TEACH", "TEST"), help=(
        "two folders of photos whose labels give each die's `look`"))  # fmt: skip
    parser.add_argument("--rooms", type=Path, metavar="FOLDER", help=(
        "a folder with a subfolder of labelled photos for each room"))  # fmt: skip
    parser.add_argument("--no-renders", action="store_true", help="renders need the train extra")
    options = parser.parse_args(args)
    folders = [folder for folder in (*(options.photos or ()), options.rooms) if folder]
    if options.no_renders and not folders:
        parser.error("with --no-renders there is nothing to measure without --photos or --rooms")
    if not all(map(labelled_photos, folders)):
        parser.error("each folder needs a labels.json")
    tables = {}
    if options.rooms:
        rooms = _rooms(options.rooms)
        tables["Default names"] = list(default_rows(rooms))
        tables["Taught one die a colour"] = list(room_rows(rooms))
    if options.photos:
        rows = list(photo_rows(*options.photos))
        tables["Taught looks"] = [row for row in rows if not row.strangers]
        tables["Look left out"] = [row for row in rows if row.strangers]
    if not options.no_renders:
        tables["Renders"] = list(render_rows())
    for title, rows in tables.items():
        if rows:
            print_table(title, {row.title: _figures(row) for row in rows})
    return int(not all(row.met for rows in tables.values() for row in rows))


def default_rows(rooms: Mapping[str, Sequence[Labelled]]) -> Iterator[Row]:
    """The default names of all dice, of each colour, and in each room."""
    by_room = {room: _pairs(pictures) for room, pictures in rooms.items()}
    pairs = [pair for some in by_room.values() for pair in some]
    yield Row("all", pairs, 0.97, most=(0.1, len(pairs) // 250))
    for colour in sorted({true.colour for _, true in pairs if true.colour}):
        yield Row(colour, [(die, true) for die, true in pairs if true.colour == colour], 0.9)
    for room, some in by_room.items():
        if some:
            yield Row(f"in {room}", some, 0.95 if room in _BADLY_LIT else 0)


def room_rows(rooms: Mapping[str, Sequence[Labelled]]) -> Iterator[Row]:
    """Real changes of light and table: teach a room's colours, and name its other photos' dice."""
    for room, pictures in rooms.items():
        found = _pairs(pictures)
        colours = sorted({true.colour for _, true in found if true.colour})
        if any(die.look for seen in pictures for die in seen.truth.dice):
            continue  # there one colour's name covers several looks
        pairs = []
        for turn in range(_EXAMPLES):
            dice_set = _taught(found, colours, _EXAMPLES, only=turn)
            taught = {example.appearance for example in dice_set.examples}
            others = [
                s for s in pictures if taught.isdisjoint(d.appearance for d in s.reading.dice)
            ]
            pairs += _pairs(others, dice_set)
        yield Row(f"in {room}", pairs)


def photo_rows(teach: Path, test: Path) -> Iterator[Row]:
    """Teach on one folder's looks and name the other's."""
    found = _pairs([_by_kind(truth) for truth in labelled_photos(teach)])
    tests = {lamp: [_by_kind(truth, lamp) for truth in labelled_photos(test)] for lamp in LAMPS}
    looks = sorted({true.colour for _, true in found if true.colour})
    whole = _taught(found, looks, _EXAMPLES)
    for lamp, pictures in tests.items():
        title = f"{len(looks)} looks, {_EXAMPLES} examples each, {lamp} light"
        pairs = _pairs(pictures, whole)
        yield Row(title, pairs, 0.99, most=(0.05, 1)) if lamp == "same" else Row(title, pairs, 0.97)

    # One example is a matter of luck, so each of the six is the only one in turn.
    six = [look for look in _SIX_LOOKS if look in looks]
    alone = [
        pair
        for turn in range(_EXAMPLES if six else 0)
        for pair in _pairs(tests["same"], _taught(found, six, _EXAMPLES, only=turn), among=six)
    ]
    yield Row(f"{len(six)} looks, 1 example each", alone, 0.97)

    for look in looks:
        without = _taught(found, [other for other in looks if other != look], _EXAMPLES)
        yield Row(look, _pairs(tests["same"], without, among=[look]), 0.9, True)


def render_rows() -> Iterator[Row]:
    """Teach on a white table and read on trays; and name warm colours under a warm lamp."""
    from benchmarks.colour_trays import DICE, labelled_throw

    rng = np.random.default_rng(0)

    def thrown(among: Sequence[str], table: str, lamp: str = "same") -> Labelled:
        image_rgb, truth = labelled_throw(
            rng, rng.choice(among, rng.integers(1, 9)).tolist(), table
        )
        return Labelled(truth, see(under(lamp, image_rgb)))

    lessons = [labelled_throw(rng, DICE, "white") for _ in range(3)]
    taught = _taught(_pairs([Labelled(truth, see(image)) for image, truth in lessons]), DICE, 3)
    for tray in ("green", "red", "black"):
        pictures = [thrown(DICE, tray) for _ in range(_THROWS)]
        yield Row(f"taught on white, read on {tray}", _pairs(pictures, taught), 0.97)
    tables = ("white", "brown", "green", "black") * (_THROWS // 2)
    pictures = [thrown(("red", "orange", "yellow"), table, "warm") for table in tables]
    yield Row("default red, orange and yellow, warm light", _pairs(pictures), 0.95)


def under(lamp: str, image_rgb: Pixels) -> Pixels:
    """The picture under one of `LAMPS`."""
    levels = to_srgb(to_linear(np.arange(256.0))[:, None, None] * LAMPS[lamp])
    return np.asarray(cv2.LUT(image_rgb, levels.round().astype(np.uint8)), np.uint8)


def _by_kind(truth: Truth, lamp: str = "same") -> Labelled:
    by_kind = replace(truth, dice=tuple(replace(die, colour=die.look) for die in truth.dice))
    return Labelled(by_kind, _see(truth.path, lamp))


def _rooms(folder: Path) -> dict[str, list[Labelled]]:
    """The ordinary photos that have a die of known colour, by subfolder."""
    rooms: dict[str, list[Labelled]] = {}
    for truth in labelled_photos(folder):
        if truth.tier == "ordinary" and any(die.colour for die in truth.dice):
            seen = Labelled(truth, _see(truth.path, "same"))
            rooms.setdefault(truth.path.parent.name, []).append(seen)
    return rooms


@cache
def _see(path: Path, lamp: str) -> Reading:
    return see(under(lamp, open_photo(path)))


def _pairs(
    pictures: Sequence[Labelled],
    dice_set: DiceSet | None = None,
    among: Sequence[str] | None = None,
) -> list[tuple[Die, TrueDie]]:
    return [
        (die, true)
        for seen in pictures
        for die, true in judge(seen.truth, name_dice(seen.reading, dice_set)).pairs
        if true.colour and (among is None or true.colour in among)
    ]


def _taught(
    found: Sequence[tuple[Die, TrueDie]], looks: Sequence[str], each: int, only: int | None = None
) -> DiceSet:
    """A set of `each` evenly spaced examples of every look, or `only` one of those."""
    examples = []
    for look in looks:
        dice = [die for die, true in found if true.colour == look]
        chosen = [dice[(2 * n + 1) * len(dice) // (2 * each)] for n in range(each) if dice]
        examples += [Example(look, d.appearance) for n, d in enumerate(chosen) if only in (None, n)]
    return DiceSet("measured", (Lesson("", "teaching", "", tuple(examples)),))


def _figures(row: Row) -> dict[str, str]:
    figures = colour_figures(row.pairs)
    if row.strangers:
        del figures["right"]
    bar = f"{row.bar:.0%} {'doubted' if row.strangers else 'right'}"
    if row.most:
        bar += f", {row.most[0]:.0%} doubted, {row.most[1]} silent"
    return figures | {"bar": bar + " MISSED" * (not row.met) if row.bar else ""}


if __name__ == "__main__":
    raise SystemExit(main())
