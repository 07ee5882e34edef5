"""The real training photos, and what is known about each."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from dicelens.vision.detect.pips import OTHER_DIE
from dicelens.vision.types import Spot
from training.render.records import NUMERAL, Array, Record

UNREADABLE = -1
RENDERS = "renders"  # The source of a render that stands in for a photo.
NO_DICE = ("no-dice", "clutter")
# A labelled numeral die. Its `numeral` is the one that counts, once mining has found it.
NUMERAL_DIE = np.dtype([("whole", "f4", 3), ("sides", "i1"), ("value", "i1"), ("numeral", NUMERAL)])

# Sources that no net sees, so that thresholds can be set on them.
_HELD_OUT_FOLDERS = ("hard-shadows", "red-felt", "turntable-d12")
_HELD_OUT_NUMBERS = {
    "no-dice": range(339, 361),
    "clutter": (*range(114, 127), *range(164, 177), *range(240, 247), *range(286, 298)),
}
# Not every die in these is labelled, so their background cannot be trusted to be empty.
_PARTLY_LABELLED = ("trays", "dice-bag")
_EDGE_OF_WIDTH = 0.72  # A numeral die is labelled with its whole width.


@dataclass(frozen=True, slots=True)
class Photo:
    """`dice` has rows of x, y, size and class. `placed` says that those places are exact."""

    name: str
    image_rgb: Array
    dice: Array
    placed: bool = False
    numeral_dice: Array = field(default_factory=lambda: np.zeros(0, NUMERAL_DIE))
    fully_labelled: bool = True

    @property
    def source(self) -> str:
        return self.name.split("/")[0]

    def sides_of(self, die: Record) -> int:
        """Those of one of its numeral dice, or 0 for a d4 that is a bar, which is not read."""
        return 0 if (self.source, die["sides"]) == ("black-tray", 4) else int(die["sides"])


FalseFind = tuple[Photo, Spot]  # A place where the finder saw a die, and there is none.


def held_out(path: Path) -> bool:
    if path.parent.name in _HELD_OUT_NUMBERS:
        return path.stem.isdecimal() and int(path.stem) in _HELD_OUT_NUMBERS[path.parent.name]
    return path.parent.name in _HELD_OUT_FOLDERS


def photo_paths(folders: Sequence[Path], *, holding_out: bool = False) -> list[Path]:
    """The photos to train on or, with `holding_out`, those kept for setting thresholds."""
    paths = (path for folder in folders for path in sorted(folder.glob("*/*.jpg")))
    return [path for path in paths if held_out(path) == holding_out]


def ground_photos(folders: Sequence[Path], *, holding_out: bool = False) -> list[Path]:
    """The photos that may serve as table tops in renders."""
    paths = photo_paths(folders, holding_out=holding_out)
    return [path for path in paths if path.parent.name in NO_DICE]


def load_photos(folders: Sequence[Path], *, holding_out: bool = False) -> list[Photo]:
    labels: dict[Path, Any] = {}
    partly = set(_PARTLY_LABELLED)
    for path in (path for folder in folders for path in folder.glob("*/labels.json")):
        listed = json.loads(path.read_text(encoding="utf-8"))
        labels |= {path.parent / photo["file"]: photo for photo in listed["photos"]}
        partly |= {path.parent.name} if listed.get("partly_labelled") else set()
    photos = []
    for path in photo_paths(folders, holding_out=holding_out):
        truth = labels.get(path, {"dice": [], "others": []})
        rows = [(d["x"], d["y"], d["size"], d["value"] or UNREADABLE) for d in truth["dice"]]
        rows += [
            (d["x"], d["y"], d["size"] * (_EDGE_OF_WIDTH if d.get("sides") else 1), OTHER_DIE)
            for d in truth["others"]
        ]
        shaped = [die for die in truth["others"] if die.get("sides")]
        numeral_dice = np.zeros(len(shaped), NUMERAL_DIE)
        for row, die in zip(numeral_dice, shaped, strict=True):
            row["whole"], row["sides"] = (die["x"], die["y"], die["size"]), die["sides"]
            row["value"] = UNREADABLE if die["value"] is None else die["value"]
        image = np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR_RGB))
        name, fully = f"{path.parent.name}/{path.name}", path.parent.name not in partly
        photos.append(Photo(name, image, np.reshape(rows, (-1, 4)), False, numeral_dice, fully))
    return photos
