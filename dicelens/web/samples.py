"""The sample renders, on offer to players with no camera and no dice at hand."""

import json
from functools import cache
from http import HTTPStatus
from pathlib import Path

from dicelens.names import unknown
from dicelens.table.seat import Seat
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


def set_up_for(name: str, seat: Seat) -> None:
    """Turn to the game that a sample shows, if any. Only terms set since the last roll stay."""
    set_up = json.loads((_FOLDER / "set-ups.json").read_bytes()).get(name)
    if set_up is None:
        return
    seat.make_way()
    was, roll, effects = seat.request, seat.roll, seat.next_roll.effects
    seat.choose_game(set_up["game"])
    terms = dict(was.terms) if was.game == seat.request.game else {}
    if roll and roll.request.game == was.game:
        for used in (roll.request.terms, effects[-1].carried if effects else {}):
            terms = {term: value for term, value in terms.items() if used.get(term) != value}
    first = seat.table.first_terms(set_up["game"])
    seat.next_roll.change(terms=first | terms | set_up.get("terms", {}), only=())


def sample(name: str) -> bytes:
    """One sample's JPEG."""
    if name not in captions():
        raise PageError(unknown("sample", name, captions()), HTTPStatus.NOT_FOUND)
    return (_FOLDER / name).read_bytes()
