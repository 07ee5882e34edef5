"""The sample renders, on offer to players with no camera and no dice at hand."""

import json
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import Any

from dicelens.names import unknown
from dicelens.web.errors import PageError

_FOLDER = Path(__file__).parent.parent / "sample_images"


@cache
def captions() -> dict[str, str]:
    """What each sample shows, by its file's name."""
    labels = _FOLDER / "labels.json"
    if not labels.is_file():  # an editable install of a checkout that could hold no links
        return {}
    photos = json.loads(labels.read_text(encoding="utf-8"))["photos"]
    return {photo["file"]: photo["shows"] for photo in photos}


def sample_set_up(name: str) -> dict[str, Any] | None:
    """The `game` that a sample is a roll of, and any `terms` that it needs."""
    set_ups: dict[str, dict[str, Any]] = json.loads((_FOLDER / "set-ups.json").read_bytes())
    return set_ups.get(name)


def sample(name: str) -> bytes:
    """One sample's JPEG."""
    if name not in captions():
        raise PageError(unknown("sample", name, captions()), HTTPStatus.NOT_FOUND)
    return (_FOLDER / name).read_bytes()
