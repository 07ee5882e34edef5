"""Folders of labelled photos: each has a `labels.json`, laid out as in `sample_images/`."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dicelens.vision.types import Spot


@dataclass(frozen=True, slots=True)
class TrueDie:
    """A labelled pip die. A field that nobody could tell is None, and is not scored."""

    spot: Spot
    value: int | None
    colour: str | None = None
    look: str | None = None


@dataclass(frozen=True, slots=True)
class Truth:
    """One photo's labels, in the pixels of the upright photo."""

    path: Path
    width: int
    height: int
    tier: str
    dice: tuple[TrueDie, ...]
    others: tuple[Spot, ...] = ()

    def as_seen(self, width: int, height: int, *, mirrored: bool = False) -> "Truth":
        """The labels of a copy of the photo at another size."""
        scale = width / self.width

        def move(spot: Spot) -> Spot:
            x = self.width - spot.x if mirrored else spot.x
            return Spot(x * scale, spot.y * scale, spot.size * scale)

        dice = tuple(replace(die, spot=move(die.spot)) for die in self.dice)
        return Truth(self.path, width, height, self.tier, dice, tuple(map(move, self.others)))


def labelled_photos(folder: Path) -> list[Truth]:
    """Every photo that a `labels.json` in or below the folder lists."""
    return [
        _truth(labels.parent, entry)
        for labels in sorted(folder.rglob("labels.json"))
        for entry in json.loads(labels.read_text(encoding="utf-8"))["photos"]
    ]


def _truth(folder: Path, entry: dict[str, Any]) -> Truth:
    return Truth(
        folder / entry["file"],
        entry["width"],
        entry["height"],
        entry.get("tier", "ordinary"),
        tuple(TrueDie(_spot(d), d["value"], d.get("colour"), d.get("look")) for d in entry["dice"]),
        tuple(map(_spot, entry.get("others", ()))),
    )


def _spot(entry: dict[str, Any]) -> Spot:
    return Spot(entry["x"], entry["y"], entry["size"])
