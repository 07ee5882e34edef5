"""What a page is sent: all that its seat may know of the table, in one JSON object."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from dicelens.calibration.sets.model import DEFAULT_COLOURS
from dicelens.errors import DicelensError
from dicelens.rules.games.glasspunk.spells import Spell
from dicelens.rules.games.registry import vocabulary
from dicelens.table.readable import to_type
from dicelens.table.request import Request
from dicelens.table.seat import Seat
from dicelens.table.table import Table
from dicelens.web.cameras import Cameras
from dicelens.web.discord import Webhook
from dicelens.web.errors import in_page_words
from dicelens.web.players import Player
from dicelens.web.roll_view import Json, logged, open_roll, roll_view
from dicelens.web.room import Room
from dicelens.web.samples import captions
from dicelens.web.seats_view import seat_rows, throw_view, undo_view
from dicelens.web.set_view import calibration_view, own_names, set_view, sets_view, unbound_words
from dicelens.web.uploads import LARGEST_UPLOAD, READS_HEIC

_MOST_SPELLS = 100


@dataclass(frozen=True, slots=True)
class Fittings:
    """What a server has besides its room. `invitation` is the phones' `url`, `qr` and more."""

    cameras: Cameras
    webhook: Webhook | None = None
    invitation: Json | None = None


class Views:
    """Makes each view once for each change, however many pages ask."""

    def __init__(self, room: Room, fittings: Fittings) -> None:
        self._room = room
        self._fittings = fittings
        self._revision = -1
        self._made: dict[Player | str, Json] = {}

    def page(self, seat: str) -> Json:
        """The whole table as one seat may see it."""
        with self._room.lock:
            player = self._room.sit(seat)
            camera = self._fittings.cameras.view(seat)
            if camera is not None and not camera["own"]:
                camera |= throw_view(self._room, player)
            rows = self._once("seats", lambda: {"rows": seat_rows(self._room)})["rows"]
            return self._once(player, lambda: self._page(seat)) | {
                "camera": camera,
                "others": [
                    row
                    for row in rows
                    if row["number"] != player.number and (player.referee or not row["left"])
                ],
            }

    def spells(self, page: str, search: str) -> Json:
        """The likeliest of a seat's spells that hold some words, and how many `more` there are.

        A book may be long, so only a page that shows it asks, and nobody waits on the answer.
        """
        with self._room.lock:
            seat = self._room.sit(page).seat
            request, called = seat.request, dict(own_names(seat))
        return _or_problem(lambda: _spellbook(seat.table, request, called, search))

    def overlay(self) -> Json:
        """The last roll that has a result and is no secret."""
        with self._room.lock:
            return self._once("overlay", self._overlay)

    def _once(self, key: Player | str, make: Callable[[], Json]) -> Json:
        if self._revision != self._room.revision:
            self._revision, self._made = self._room.revision, {}
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def _overlay(self) -> Json:
        room, player = self._room, self._room.newest
        is_open = player is not None and player.seat.open and not player.seat.secret
        roll = open_roll(player.seat) if player and is_open else None
        if roll is None or roll["status"] != "choosing":
            entry = room.table.campaign.latest(lambda _, secret: not secret, rolls=True)
            roll, player = (logged(entry), room.players.maker(entry.id)) if entry else (None, None)
        player = player or room.players.lead()
        shown = ("status", "entry", "title", "result", "dice", "note")
        return {
            "roll": roll and {key: roll.get(key) for key in shown},
            "swatches": set_view(player.seat.table.dice_set if player else None).get("colours", []),
        }

    def _page(self, page: str) -> Json:
        room, webhook = self._room, self._fittings.webhook
        player = room.players.playing(page)
        seat, table, calibration = player.seat, player.seat.table, player.calibration
        state = table.state().to_json()
        del state["last_surge"]  # it could be a secret roll's faces
        newest, on_stage = next(room.log(page), None), player.on_stage
        names = on_stage.seat.table.dice_set
        return {
            "revision": room.revision,
            "campaign": table.campaign.name,
            "trouble": room.trouble or player.trouble,
            "referee": player.referee,
            "following": None if on_stage is player else on_stage.number,
            "secret": seat.secret,
            "intent": seat.request.to_json(),
            "setup": _or_problem(lambda: _setup(seat)),
            "roll": roll_view(room, page),
            "offers": [
                {"why": offer.why, "text": offer.text, "stamp": offer.roll.stamp}
                for offer in on_stage.seat.offers.values()
            ],
            "state": state,
            "forms": table.forms(seat.request.actor),
            "newest_entry": newest.id if newest else 0,
            **undo_view(room, player),
            "sets": _or_problem(lambda: sets_view(table.dice_set)),
            "called": own_names(seat),
            "colours": list(names.colours if names else DEFAULT_COLOURS),
            "swatches": set_view(names).get("colours", []),
            "calibration": calibration_view(calibration) if calibration else None,
            **vocabulary(table.state()),
            "samples": captions(),
            "largest_upload": LARGEST_UPLOAD,
            "reads_heic": READS_HEIC,
            "discord": {"problem": webhook.problem} if webhook else None,
            "invitation": self._fittings.invitation,
        }


def _setup(seat: Seat) -> Json:
    return seat.setup.to_json() | {
        "by_colour": seat.setup.by_colour,
        "by_pool": seat.setup.plan.match == "sorted",
        "to_type": to_type(seat.setup),
        "unbound": unbound_words(seat),
    }


def _spellbook(table: Table, request: Request, called: Mapping[str, str], search: str) -> Json:
    def words(spell: Spell) -> str:
        own = (called.get(colour, "") for colour in spell.recipe)
        return " ".join((spell.name, spell.text, *spell.recipe, *own)).casefold()

    terms, wanted = (
        request.terms if "spells" in request.rules.uses else {},
        search.strip().casefold(),
    )
    found = [
        each for each in table.spells(terms, actor=request.actor) if wanted in words(each.spell)
    ]
    shown = [each.to_json() for each in found[:_MOST_SPELLS]]
    return {"spells": shown, "more": len(found) - len(shown)}


def _or_problem(make: Callable[[], dict[str, Any]]) -> Json:
    """One bad term or file must not take the rest of the page with it."""
    try:
        return make()
    except DicelensError as error:
        return {"problem": in_page_words(str(error))}
