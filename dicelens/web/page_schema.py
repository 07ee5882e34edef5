"""The format of `page/CAMPAIGN.json`. It imports no live type, so renaming one cannot change it.

A field may be added with a default. Any other change takes a new version, and a step in `upgraded`.
"""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

VERSION = 3
Json = dict[str, Any]


class _Stored(BaseModel):
    model_config = ConfigDict(
        from_attributes=True, ser_json_bytes="base64", val_json_bytes="base64"
    )


class StoredDie(_Stored):
    x: float
    y: float
    size: float
    value: int | None = None
    sides: int | None = None
    marks: str | None = None
    colour: str | None = None
    confidence: float | None = None
    doubts: tuple[str, ...] = ()
    appearance: tuple[float, ...] = ()
    could_be: tuple[str, ...] = ()
    chances: tuple[float, ...] = ()
    other_shapes: tuple["StoredDie", ...] = ()
    overruled_by: tuple[str, ...] = ()
    crop: bytes = b""


class StoredReading(_Stored):
    width: int
    height: int
    dice: tuple[StoredDie, ...]
    others: tuple[StoredDie, ...]
    doubts: tuple[str, ...]


class StoredShot(_Stored):
    reading: StoredReading
    jpeg: bytes
    by: Literal["photo", "camera"]
    digest: str | None
    throw: int = 0


class StoredRequest(_Stored):
    game: str
    terms: Json
    actor: str | None
    bind: tuple[str, ...]
    only: tuple[str, ...]
    note: str
    due: str = ""


class StoredRolledDie(_Stored):
    value: int
    colour: str | None
    role: str | None
    sides: int
    number: int | None
    read_as: str | None
    doubted: bool
    marks: str | None = None


class StoredRethrow(_Stored):
    lay: tuple[StoredRolledDie, ...]
    again: tuple[int, ...]
    pushed: bool


class StoredAnswers(_Stored):
    fixes: tuple[tuple[int, str], ...]
    drops: tuple[int, ...]
    typed: tuple[str, ...]
    accepted: tuple[str, ...]
    choices: tuple[str, ...]
    rethrows: tuple[StoredRethrow, ...] = ()


class StoredRoll(_Stored):
    request: StoredRequest
    shot: StoredShot | None
    answers: StoredAnswers
    entry: int | None
    replaces: int | None = None
    refused: bool = False
    stamp: str


class StoredEffect(_Stored):
    entry: int | None
    request: StoredRequest
    carried: Json = {}
    led_on: bool = False
    follow_up: StoredRequest | None = None


class StoredNextRoll(_Stored):
    agreed: StoredRequest
    follow_up: StoredRequest | None = None
    other_terms: dict[str, Json]
    effects: list[StoredEffect]
    undone: list[StoredEffect] = []


class StoredTeaching(_Stored):
    """`progress` holds the `set`, and `groups` that each have `name`, `numbers` and `bound_to`."""

    progress: Json
    shot: StoredShot | None


class StoredSeat(_Stored):
    """`seen_s` is when its page was last open, in seconds since 1970."""

    number: int
    seen_s: float | None = None
    secret: bool
    referee: bool = False
    undone: list[int] = []
    set_name: str | None
    next_roll: StoredNextRoll
    open: StoredRoll | None = None
    last: StoredRoll | None = None
    offers: dict[Literal["put-aside", "unclear"], StoredRoll] = {}
    teaching: StoredTeaching | None = None


class StoredPage(_Stored):
    """`seats` are by the names that browsers give themselves, and `made` has each one's entries.

    `camera_for` has the `claim` on the shared camera. `given_set` is the last run's `--set`.
    """

    version: int
    seats: dict[str, StoredSeat]
    made: dict[str, list[int]]
    camera_for: str | None
    claim: Literal["next", "every", "spent"] = "spent"
    paused: bool
    given_set: str | None = None


def upgraded(page: Json) -> Json:
    """A file of any version, as the newest would hold it."""
    if page["version"] == 1:
        page = _from_version_1(page)
    return _from_version_2(page) if page["version"] == 2 else page


def _from_version_2(page: Json) -> Json:
    """Pages shared the seat named "", and one had a seat of its own only while it was secret."""
    in_use = [(name, seat) for name, seat in page["seats"].items() if not name or seat["secret"]]
    seats = {name: seat | {"number": n} for n, (name, seat) in enumerate(in_use, start=1)}
    made = {name: seat["secrets"] for name, seat in page["seats"].items()}
    return page | {"version": 3, "seats": seats, "made": made}


def _from_version_1(page: Json) -> Json:
    seats = {
        name: _seat_1(place) | {"secret": name in page["hiding"], "set_name": page["set_name"]}
        for name, place in {"": page["shared"], **page["screens"]}.items()
    }
    if page["teaching"]:
        shot = _shot_1(page["teaching_shot"])
        seats[""]["teaching"] = {"progress": page["teaching"], "shot": shot}
    return page | {"version": 2, "seats": seats}


def _seat_1(place: Json) -> Json:
    request, other_terms = place["intent"], place["other_terms"]
    next_roll = {"agreed": request, "other_terms": other_terms, "effects": []}
    seat = {"secrets": place["entries"], "next_roll": next_roll}
    if roll := place["roll"]:
        roll |= {"request": roll["intent"], "shot": _shot_1(roll["shot"])}
        seat["last" if roll["entry"] else "open"] = roll
        if roll["entry"]:
            next_roll["effects"] = [roll | {"led_on": roll["answers"]["choices"][-1:] == ["roll"]}]
    # Version 1 knew of one follow-up, and kept it as the chosen game.
    if request["game"] == "bane" and "dad6" in other_terms:
        next_roll["agreed"] = request | {"game": "dad6", "terms": other_terms.pop("dad6")}
        next_roll["follow_up"] = request | {"due": "Now throw one die for the bane"}
        if roll and roll["request"] == request:
            roll["request"] = next_roll["follow_up"]
    return seat


def _shot_1(shot: Json | None) -> Json | None:
    for die in shot["reading"]["dice"] if shot else ():
        die |= {"sides": 6, "marks": "pips"}
    return shot
