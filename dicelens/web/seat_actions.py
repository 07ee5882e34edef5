"""What a page can do between rolls: edit, undo, keep secrets, referee, and claim the camera."""

from http import HTTPStatus
from typing import Literal

from pydantic import Field

from dicelens.web import undoing
from dicelens.web.base_action import BaseAction, Terms, Text
from dicelens.web.errors import PageError
from dicelens.web.room import Room


class EditByHand(BaseAction):
    """Change a sheet or a tracker by hand. The view's `forms` lists the edits and their terms."""

    action: Literal["edit"]
    edit: Text
    terms: Terms = Field(default_factory=dict)

    def _change(self, room: Room, page: str) -> None:
        room.edit(page, self.edit, self.terms)


class Undo(BaseAction):
    """Reverse the entry with this id, or make the one that this seat last undid stand again."""

    action: Literal["undo", "redo"]
    entry: int

    def _change(self, room: Room, page: str) -> None:
        step = undoing.undo if self.action == "undo" else undoing.redo
        step(room.players, room.players.playing(page), self.entry)


class SetSecret(BaseAction):
    """Make this seat's rolls secret, or open again."""

    action: Literal["set-secret"]
    secret: bool

    def _change(self, room: Room, page: str) -> None:
        player = room.players.playing(page)
        player.set_secret(self.secret)
        room.throws.follow_secrecy(player)


class SetReferee(BaseAction):
    """Take the referee's seat, or leave it."""

    action: Literal["set-referee"]
    referee: bool

    def _change(self, room: Room, page: str) -> None:
        room.players.playing(page).set_referee(self.referee)


class Follow(BaseAction):
    """As the referee, show and answer for the seat of this number. Null shows one's own roll."""

    action: Literal["follow"]
    number: int | None

    def _change(self, room: Room, page: str) -> None:
        player, seats = room.players.playing(page), room.players.named.values()
        if self.number is not None and not player.referee:
            raise PageError("Take the referee's seat to answer for others.", HTTPStatus.FORBIDDEN)
        player.follows = next((each for each in seats if each.number == self.number), None)
        player.shown_after = room.table.campaign.last_id()


class SetCamera(BaseAction):
    """Pause or resume the shared camera."""

    action: Literal["set-camera"]
    paused: bool

    def _change(self, room: Room, page: str) -> None:
        room.throws.set_paused(room.players.playing(page), self.paused)


class MyThrow(BaseAction):
    """Claim the `next` throw under the shared camera, or `every` one. Null gives it up."""

    action: Literal["my-throw"]
    claim: Literal["next", "every"] | None

    def _change(self, room: Room, page: str) -> None:
        room.throws.set_claim(room.players.playing(page), self.claim)


class TakeThrow(BaseAction):
    """Take the throw with this stamp, which nobody had claimed."""

    action: Literal["take-throw"]
    stamp: Text

    def _change(self, room: Room, page: str) -> None:
        for shares in room.throws.take_unclaimed(room.players.playing(page), self.stamp):
            room.hand_out(shares)


SeatAction = EditByHand | Undo | SetSecret | SetReferee | Follow | SetCamera | MyThrow | TakeThrow
