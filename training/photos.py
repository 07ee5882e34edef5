"""The real training photos, and what is known about each."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from dicelens.vision.detect.pips import OTHER_DIE
from dicelens.vision.types import Spot
from training.render.records import Array

UNREADABLE = -1
RENDERS = "renders"  # The source of a render that stands in for a photo.

# Sources that no net sees, so that thresholds can be set on them.
_HELD_OUT_FOLDER = "hard-shadows"
_HELD_OUT_NO_DICE = range(339, 361)
# Not every die in these is labelled, so their background cannot be trusted to be empty.
_PARTLY_LABELLED = ("trays", "dice-bag")


@dataclass(frozen=True, slots=True)
class Photo:
    """`dice` has rows of x, y, size and class. `placed` says that those places are exact."""

    name: str
    image_rgb: Array
    dice: Array
    placed: bool = False

    @property
    def source(self) -> str:
        return self.name.split("/")[0]

    @property
    def fully_labelled(self) -> bool:
        return self.source not in _PARTLY_LABELLED


Mined = tuple[Photo, Spot]  # A place where the finder saw a die, and there is none.


def held_out(path: Path) -> bool:
    if path.parent.name == "no-dice":
        return int(path.stem) in _HELD_OUT_NO_DICE
    return path.parent.name == _HELD_OUT_FOLDER


def ground_photos(folder: Path, *, holding_out: bool = False) -> list[Path]:
    """The photos that may serve as table tops in renders."""
    return [path for path in sorted(folder.glob("no-dice/*.jpg")) if held_out(path) == holding_out]


def load_photos(folder: Path, *, holding_out: bool = False) -> list[Photo]:
    """The photos to train on or, with `holding_out`, those kept for setting thresholds."""
    labels = {
        path.parent / photo["file"]: photo
        for path in folder.glob("*/labels.json")
        for photo in json.loads(path.read_text(encoding="utf-8"))["photos"]
    }
    photos = []
    for path in sorted(folder.glob("*/*.jpg")):
        if held_out(path) != holding_out:
            continue
        truth = labels.get(path, {"dice": [], "others": []})
        rows = [(d["x"], d["y"], d["size"], d["value"] or UNREADABLE) for d in truth["dice"]]
        rows += [(d["x"], d["y"], d["size"], OTHER_DIE) for d in truth["others"]]
        image = np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR_RGB))
        photos.append(Photo(f"{path.parent.name}/{path.name}", image, np.reshape(rows, (-1, 4))))
    return photos
