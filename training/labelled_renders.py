"""Writes renders as labelled photos. `python -m training.labelled_renders FOLDER` makes a test set.

Its numeral dice have typefaces that no net has seen, and `benchmarks.accuracy` scores them.
"""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import typer
from PIL import Image

from training.render.records import Kind, Record, are_dice
from training.render.scene import Scene, render
from training.render.staging import any_stage
from training.wear import wear

_SEED = 2  # Apart from every seed of training and of the thresholds.
_ORDINARY_LEAN = math.sin(math.radians(45))
_IN_FULL_VIEW = 0.95


def truth_of(scene: Scene, colours: Sequence[str] = ()) -> dict[str, Any]:
    """A scene's entry in `labels.json`. A die that is hidden, cut off or cocked has no value."""
    labels = scene.labels[are_dice(scene.labels)]
    height, width = scene.image_rgb.shape[:2]
    entries = [
        _entry(label) | {"colour": colours[n] if colours else None}
        for n, label in enumerate(labels)
    ]
    lean = np.median(np.hypot(*labels["lean"].T)) if len(labels) else 0
    return {
        "width": width,
        "height": height,
        "tier": "ordinary" if lean < _ORDINARY_LEAN else "hard",
        "dice": [entry for entry in entries if "sides" not in entry],
        "others": [entry for entry in entries if "sides" in entry],
    }


def _entry(label: Record) -> dict[str, Any]:
    pipped = label["kind"] == Kind.PIP_DIE
    place = label[["x", "y", "size"]].item() if pipped else label["whole"].tolist()
    readable = label["visible"] > _IN_FULL_VIEW and not label["cocked"] and label["value"] >= 0
    value = int(label["value"]) if readable and (pipped or label["sides"]) else None
    entry = dict(zip(("x", "y", "size"), map(round, place), strict=True)) | {"value": value}
    return entry if pipped else entry | {"sides": int(label["sides"]) or None}


def write_labels(folder: Path, photos: Sequence[dict[str, Any]]) -> None:
    truth = {
        "licence": "MIT",
        "labelled": "Renders; the truth is the renderer's.",
        "photos": photos,
    }
    (folder / "labels.json").write_text(json.dumps(truth, indent=1) + "\n", encoding="utf-8")


def main(folder: Path, scenes: int = 200) -> None:
    """Render so many lightly worn scenes of numeral dice into a folder, with their labels."""
    folder.mkdir(parents=True, exist_ok=True)
    photos = []
    for n in range(scenes):
        rng = np.random.default_rng((_SEED, n))
        scene = render(any_stage(rng, numerals=True, held_out=True))
        Image.fromarray(wear(scene.image_rgb, rng, 0.5, 0.4)).save(
            folder / f"{n:03}.jpg", quality=92
        )
        photos.append({"file": f"{n:03}.jpg", **truth_of(scene)})
    write_labels(folder, photos)


if __name__ == "__main__":
    typer.run(main)
