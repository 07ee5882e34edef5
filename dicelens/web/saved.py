"""The file that lets a restart lose nothing: whatever the pages show that the log does not hold."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from dicelens.errors import DicelensError
from dicelens.files import check_version, explain, write_atomically
from dicelens.home import data_home
from dicelens.web.calibrating import Calibration
from dicelens.web.errors import PageError
from dicelens.web.intent import Intent
from dicelens.web.pictures import Shot
from dicelens.web.place import Place
from dicelens.web.players import Players
from dicelens.web.roll import Roll

VERSION = 1


@dataclass(slots=True)
class Kept:
    """All that is saved. `set_name` None is the default set."""

    seats: Players
    set_name: str | None = None
    calibration: Calibration | None = None


@dataclass(frozen=True, slots=True)
class _StoredPlace:
    intent: Intent
    roll: Roll | None
    other_terms: dict[str, dict[str, Any]]
    entries: list[int]


@dataclass(frozen=True, slots=True)
class _Stored:
    __pydantic_config__ = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    version: int
    shared: _StoredPlace
    screens: dict[str, _StoredPlace]
    hiding: list[str]
    camera_for: str | None
    paused: bool
    set_name: str | None
    teaching: dict[str, Any] | None
    teaching_shot: Shot | None


_FORMAT = TypeAdapter(_Stored)


def path_for(campaign: str) -> Path:
    """The file for one campaign's pages."""
    return data_home() / "page" / f"{campaign}.json"


def save(path: Path, kept: Kept) -> None:
    """Replace the file, wholly or not at all."""

    def stored(place: Place) -> _StoredPlace:
        return _StoredPlace(place.intent, place.roll, place.other_terms, place.entries)

    seats, calibration = kept.seats, kept.calibration
    whole = _Stored(
        VERSION,
        stored(seats.shared),
        {seat: stored(screen) for seat, screen in seats.screens.items()},
        seats.hiding,
        seats.camera_for,
        seats.paused,
        kept.set_name,
        calibration.teaching.to_json() if calibration else None,
        calibration.shot if calibration else None,
    )
    write_atomically(path, _FORMAT.dump_json(whole))


def load(path: Path) -> Kept | None:
    """What was saved, if anything was. A damaged or newer file is refused, and left as it is."""
    remedy = "It holds only the roll on show and its terms, so it is safe to delete."
    try:
        data = path.read_bytes()
        check_version(path, json.loads(data)["version"], VERSION, PageError, remedy)
        return _restored(_FORMAT.validate_json(data))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise PageError(f"Cannot read {path}: {explain(error)}") from error
    except (KeyError, TypeError, ValueError) as error:
        raise PageError(f"{path} is damaged. {remedy}") from error


def _restored(whole: _Stored) -> Kept:
    def place(stored: _StoredPlace, secret: bool) -> Place:
        return Place(stored.intent, secret, stored.roll, stored.other_terms, stored.entries)

    try:
        calibration = whole.teaching and Calibration.resume(whole.teaching, whole.teaching_shot)
    except DicelensError:  # its set was damaged meanwhile, which teaching it again will report
        calibration = None
    screens = {seat: place(stored, True) for seat, stored in whole.screens.items()}
    hiding = [seat for seat in whole.hiding if seat in screens]
    seats = Players(place(whole.shared, False), screens, hiding, whole.camera_for, whole.paused)
    return Kept(seats, whole.set_name, calibration or None)
