"""Folders of labelled photos: each has a `labels.json`, laid out as in `sample_images/`."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dicelens.vision.types import Spot


@dataclass(frozen=True, slots=True)
class TrueDie:
    """A labelled die. A field that nobody could tell is None, and is not scored.

    Only a numeral die has `sides`.
    """

    spot: Spot
    value: int | None
    colour: str | None = None
    look: str | None = None
    sides: int | None = None


@dataclass(frozen=True, slots=True)
class Truth:
    """One photo's labels, in the pixels of the upright photo. `dice` are those with pips."""

    path: Path
    width: int
    height: int
    tier: str
    dice: tuple[TrueDie, ...]
    others: tuple[TrueDie, ...] = ()

    def as_seen(self, width: int, height: int, *, mirrored: bool = False) -> "Truth":
        """The labels of a copy of the photo at another size."""
        scale = width / self.width

        def move(die: TrueDie) -> TrueDie:
            x = self.width - die.spot.x if mirrored else die.spot.x
            return replace(die, spot=Spot(x * scale, die.spot.y * scale, die.spot.size * scale))

        dice, others = tuple(map(move, self.dice)), tuple(map(move, self.others))
        return Truth(self.path, width, height, self.tier, dice, others)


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
        tuple(_die(die, None) for die in entry["dice"]),
        tuple(_die(die, die.get("sides")) for die in entry.get("others", ())),
    )


def _die(entry: dict[str, Any], sides: int | None) -> TrueDie:
    spot = Spot(entry["x"], entry["y"], entry["size"])
    return TrueDie(spot, entry.get("value"), entry.get("colour"), entry.get("look"), sides)
