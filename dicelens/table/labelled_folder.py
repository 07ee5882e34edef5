"""Writes a campaign's corrected dice as a folder of labelled photos, to measure or train on."""

import json
from pathlib import Path
from typing import Any

from dicelens.calibration.sets.model import DEFAULT_COLOURS
from dicelens.campaign.corrected_dice import CorrectedDie
from dicelens.campaign.errors import CampaignError
from dicelens.campaign.log import CampaignLog
from dicelens.files import write_atomically
from dicelens.names import find
from dicelens.vision.detect.close_up import crop_rgb, from_png, is_of_pip_die, size_in
from dicelens.vision.io.photo import encode_jpeg

_QUALITY = 98


def export_corrected(log: CampaignLog, folder: Path, *, overwrite: bool = False) -> int:
    """Write a JPEG for each corrected die and a `labels.json`, and return how many there are."""
    labels = folder / "labels.json"
    if labels.exists() and not overwrite:
        raise CampaignError(f"{labels} already exists. Choose another folder, or add --overwrite.")
    photos = []
    for entry, die in log.corrected_dice():
        try:
            crop = from_png(die.png)
        except ValueError:
            raise CampaignError(
                f"The picture of die {die.number} in entry {entry} is damaged."
                " Restore the campaign from a backup."
            ) from None
        file = f"{entry:05}-{die.number}.jpg"
        write_atomically(folder / file, encode_jpeg(crop_rgb(crop), _QUALITY))
        photos.append({"file": file} | _labels(die, crop))
    if photos:
        # A crop may show the edge of a neighbour, which has no label.
        whole = {"version": 1, "labelled": "By the player.", "partly_labelled": True}
        write_atomically(labels, json.dumps(whole | {"photos": photos}, indent=1) + "\n")
    return len(photos)


def _labels(die: CorrectedDie, crop: bytes) -> dict[str, Any]:
    """A label's colour is one of the default names, so a set's own name is left out."""
    side, pipped = len(crop_rgb(crop)), is_of_pip_die(crop) and die.sides == 6
    label = {
        "x": side // 2,
        "y": side // 2,
        "size": round(size_in(crop)),
        "sides": die.sides,
        "value": die.value,
        "colour": find(die.colour or "", DEFAULT_COLOURS),
    }
    dice, others = ([label], []) if pipped else ([], [label])
    return {"width": side, "height": side, "tier": "hard", "dice": dice, "others": others}
